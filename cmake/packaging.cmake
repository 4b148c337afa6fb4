# `cmake --install build`, and the Debian package that `cpack` makes in build/.

# LLVM's libraries need not be on the loader's path.
set_target_properties(cuda-race-lint cuda-race-tidy PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

# The plugin goes to plain lib/ on every system, since users type its path.
install(TARGETS cuda-race-lint cuda-race-tidy RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/rules
        DESTINATION share/doc/cuda-race-lint FILES_MATCHING PATTERN *.md PATTERN *.json)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md
        DESTINATION share/doc/cuda-race-lint OPTIONAL)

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
