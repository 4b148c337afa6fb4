# The program's own files, laid out around it alike in the build tree and by `cmake --install`.
# project/setup/installation.cpp finds them.

# The further arguments choose among the folder's files.
function(provide_folder source destination)
  set(link ${PROJECT_BINARY_DIR}/${destination})
  cmake_path(GET link PARENT_PATH parent)
  file(MAKE_DIRECTORY ${parent})
  file(CREATE_LINK ${source} ${link} SYMBOLIC)
  install(DIRECTORY ${source}/ DESTINATION ${destination} ${ARGN})
endfunction()

provide_folder(${PROJECT_SOURCE_DIR}/tool/project/include share/cuda-race-lint/include)
foreach(pages docs rules)
  provide_folder(${PROJECT_SOURCE_DIR}/${pages} share/doc/cuda-race-lint/${pages}
                 FILES_MATCHING PATTERN *.md PATTERN *.json)
endforeach()
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md
        DESTINATION share/doc/cuda-race-lint)
install(TARGETS cuda-race-lint RUNTIME DESTINATION bin)

if(CRL_PORTABLE)
  set(clang clang++)
  set(bundle lib/cuda-race-lint)
  set(toolchain ${LLVM_INSTALL_PREFIX})
  file(GLOB cxx_headers ${toolchain}/lib/gcc/x86_64-conda-linux-gnu/*/include/c++)
  if(NOT IS_DIRECTORY "${cxx_headers}")
    message(FATAL_ERROR "CRL_PORTABLE needs the conda environment of packaging/toolchain.txt")
  endif()
  provide_folder(${cxx_headers} ${bundle}/c++)
  provide_folder(${toolchain}/lib/clang/${LLVM_VERSION_MAJOR}/include ${bundle}/clang/include)
  provide_folder(${toolchain}/x86_64-conda-linux-gnu/sysroot/usr/include ${bundle}/sysroot/usr/include)

  # RPATH, unlike RUNPATH, comes before the LD_LIBRARY_PATH that a cluster's modules set.
  target_link_options(cuda-race-lint PRIVATE LINKER:--disable-new-dtags)
  set_target_properties(cuda-race-lint cuda-race-tidy PROPERTIES BUILD_RPATH ${toolchain}/lib)
  set(CMAKE_BUILD_RPATH ${toolchain}/lib)  # For the tests.
  set_target_properties(cuda-race-lint PROPERTIES INSTALL_RPATH "$ORIGIN/../${bundle}")
  # Each library goes in under the name that the loader asks for, since a wheel holds no links.
  install(CODE "set(toolchain [[${toolchain}]])\nset(bundle ${bundle})")
  install(CODE [[
    execute_process(COMMAND ${CMAKE_COMMAND} -E env --unset=LD_LIBRARY_PATH LD_TRACE_LOADED_OBJECTS=1
                            "$<TARGET_FILE:cuda-race-lint>"
                    OUTPUT_VARIABLE loaded COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCHALL "=> [^\n]+ \\(" libraries "${loaded}")
    foreach(library IN LISTS libraries)
      string(REGEX REPLACE "=> (.+) \\(" "\\1" library "${library}")
      cmake_path(IS_PREFIX toolchain "${library}" NORMALIZE is_ours)
      if(is_ours)
        cmake_path(GET library FILENAME name)
        file(REAL_PATH "${library}" library)
        file(INSTALL "${library}" DESTINATION "${CMAKE_INSTALL_PREFIX}/${bundle}" TYPE PROGRAM RENAME ${name})
      endif()
    endforeach()
  ]])
else()
  set(clang ${LLVM_TOOLS_BINARY_DIR}/clang++)
  # LLVM's libraries need not be on the loader's path.
  set_target_properties(cuda-race-lint cuda-race-tidy PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  # The plugin goes to plain lib/ on every system, since users type its path.
  install(TARGETS cuda-race-tidy LIBRARY DESTINATION lib)
endif()

set_property(SOURCE project/setup/toolchain.cpp PROPERTY COMPILE_DEFINITIONS CRL_CLANG_PATH="${clang}")
set_property(SOURCE project/setup/installation.cpp PROPERTY COMPILE_DEFINITIONS
             CRL_PORTABLE=$<BOOL:${CRL_PORTABLE}>)
