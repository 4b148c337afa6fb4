name: cuda-race-lint
description: Finds races and divergent barriers in CUDA kernels, and annotates them. Needs no GPU.
branding:
  icon: shuffle
  color: green

inputs:
  paths:
    description: Files and folders to lint, one on each line.
    default: .
  arguments:
    description: More options, and compiler flags after `--`. Quoted as for a shell.
    default: ''
  sarif:
    description: Where to write a SARIF report. Empty for none.
    default: ''
  package:
    description: >-
      The archive that scripts/package makes, as a file or a URL, with `#sha256=HEX` after it to check
      it. Empty to use the cuda-race-lint on PATH, or else to compile one.
    default: ''

runs:
  using: composite
  steps:
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/github-action"'
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
        INPUT_PACKAGE: ${{ inputs.package }}
        INPUT_SARIF: ${{ inputs.sarif }}
