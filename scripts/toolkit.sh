# shellcheck shell=bash
# Sourced by the other scripts.

# Usage: provide_toolkit FOLDER
# On a machine with no CUDA Toolkit but with conda, installs the headers in FOLDER and points
# CUDA_HOME there. Without conda, the linter's own message names the packages.
provide_toolkit() {
  local header client
  if [[ -n ${CUDA_HOME:-}${CUDA_PATH:-} ]] || command -v nvcc >/dev/null; then return; fi
  for header in {/usr/local/cuda,/opt/cuda,/usr,"${CONDA_PREFIX:-}"/targets/*}/include/cuda_runtime.h; do
    if [[ -f $header ]]; then return; fi
  done
  if [[ ! -d $1/targets ]]; then
    client=$(command -v micromamba || command -v mamba || command -v conda) || return 0
    echo "Installing the CUDA Toolkit's headers in $1" >&2
    "$client" create --quiet --yes --prefix "$1" --override-channels --channel conda-forge \
      cuda-version=13 cuda-cudart-dev cuda-crt cuda-cccl libcurand-dev >&2 || return
  fi
  export CUDA_HOME=$1
}
