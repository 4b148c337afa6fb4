# shellcheck shell=bash
# Sourced by the other scripts.

conda_client() { command -v micromamba || command -v mamba || command -v conda; }

# Usage: provide_environment FOLDER PACKAGE...
# Makes FOLDER a conda environment with these packages, unless it is one already.
provide_environment() {
  local folder=$1 wanted="$*" client output
  # Written last, so that a download that was cut off is done again.
  local stamp=$folder/.cuda-race-lint
  if [[ -f $stamp && $(<"$stamp") == "$wanted" ]]; then return; fi
  if ! client=$(conda_client); then
    echo "error: this needs micromamba, mamba or conda on PATH" >&2
    return 1
  fi
  echo "Installing ${*:2} in $folder" >&2
  rm -rf "$folder"
  # With --quiet, micromamba would not even say why it fails.
  if ! output=$("$client" create --yes --prefix "$folder" --override-channels \
    --channel conda-forge "${@:2}" 2>&1); then
    echo "$output" >&2
    return 1
  fi
  echo "$wanted" >"$stamp"
}

is_portable_build() { grep -qs '^CRL_PORTABLE:BOOL=ON' build/CMakeCache.txt; }

# Usage, from the checkout: use_portable_toolchain
# Puts conda-forge's Clang, CMake and Python first on PATH, and sets `portable_settings` for CMake.
use_portable_toolchain() {
  local toolchain=$PWD/build/toolchain packages
  if [[ $(uname -sm) != 'Linux x86_64' ]]; then
    echo "error: conda-forge's toolchain serves only x86-64 Linux; install apt's LLVM 22" >&2
    return 1
  fi
  mapfile -t packages < <(grep -v '^#' packaging/toolchain.txt)
  provide_environment "$toolchain" "${packages[@]}" || return
  # An active environment's flags would bring in its own headers and libraries.
  unset CFLAGS CPPFLAGS CXXFLAGS CMAKE_ARGS CMAKE_PREFIX_PATH
  export PATH=$toolchain/bin:$PATH PKG_CONFIG_PATH=$toolchain/lib/pkgconfig
  export CC=clang CXX=clang++ LDFLAGS=-fuse-ld=lld
  # Without its configuration file, Clang writes no path of the toolchain into the program.
  local flags="--no-default-config \"--sysroot=$toolchain/x86_64-conda-linux-gnu/sysroot\""
  # shellcheck disable=SC2034  # The caller uses it.
  portable_settings=(-DCRL_PORTABLE=ON -DCRL_RUNTIME_CHECKS=OFF "-DCMAKE_PREFIX_PATH=$toolchain"
    "-DCMAKE_C_FLAGS=$flags" "-DCMAKE_CXX_FLAGS=$flags"
    "-DCMAKE_EXE_LINKER_FLAGS=$LDFLAGS \"-L$toolchain/lib\""
    "-DCMAKE_MODULE_LINKER_FLAGS=$LDFLAGS \"-L$toolchain/lib\"")
}
