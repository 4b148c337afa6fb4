# The Debian package that `cpack` makes in build/. scripts/package makes the portable ones.

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "cuda-race-lint maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "static race and barrier checker for CUDA")
set(CPACK_PACKAGE_DESCRIPTION
    "Tells which stores of CUDA kernels race and whether that matters, and finds
missing and divergent barriers. It needs the CUDA Toolkit's headers, but no GPU.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The headers that Clang needs to parse any CUDA file.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libclang-common-22-dev, libstdc++-12-dev | libstdc++-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-tidy-22, git")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cuda-toolkit | nvidia-cuda-dev")
include(CPack)
