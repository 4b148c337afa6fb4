- id: cuda-race-lint
  name: cuda-race-lint
  description: Finds races and divergent barriers in CUDA kernels, with the installed cuda-race-lint.
  entry: cuda-race-lint --allow-empty
  language: system
  files: '(?i)\.cuh?$'
  require_serial: true  # It starts its own workers.

- id: cuda-race-lint-from-package
  name: cuda-race-lint
  description: The same, with the archive that an argument names, as --package=FILE-OR-URL.
  entry: scripts/run-package --allow-empty
  language: script
  files: '(?i)\.cuh?$'
  require_serial: true

- id: cuda-race-lint-from-source
  name: cuda-race-lint
  description: The same, but builds cuda-race-lint on first use.
  entry: scripts/run --allow-empty
  language: script
  files: '(?i)\.cuh?$'
  require_serial: true
