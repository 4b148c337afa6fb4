# shellcheck shell=bash
# Sourced by the other scripts.

# shellcheck source=scripts/conda.sh
source "$(dirname "${BASH_SOURCE[0]}")/conda.sh"

# Usage: provide_toolkit LINTER FOLDER
# If the linter finds no CUDA Toolkit, installs the headers in FOLDER, with conda or else with pip,
# and points CUDA_HOME there. Without either, the linter's own message says what to do.
provide_toolkit() {
  local folder=$2
  [[ $("$1" --no-config /dev/null 2>&1) == *'no CUDA Toolkit'* ]] || return 0
  if conda_client >/dev/null; then
    provide_environment "$folder" cuda-version=13 cuda-cudart-dev cuda-crt cuda-cccl \
      libcurand-dev || return
  elif [[ ! -d $folder/nvidia ]]; then
    python3 -m pip --version &>/dev/null || return 0
    echo "Installing the CUDA Toolkit's headers in $folder" >&2
    python3 -m pip install --quiet --target "$folder" nvidia-cuda-{runtime,crt,cccl}~=13.0.0 >&2 ||
      return
  fi
  export CUDA_HOME=$folder
}
