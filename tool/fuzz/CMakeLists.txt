# Each fuzzer compiles its own copy of the code under test, with sanitizers, so it needs no other
# build than the usual one. They need Clang.

function(add_fuzzer name)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/tool/)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_library(${name}_subject OBJECT ${sources})
  set_target_properties(${name}_subject PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_link_libraries(${name}_subject PUBLIC rules clang-cpp)
  set(sanitizers -fsanitize=address,undefined,fuzzer -fno-sanitize-recover=all)
  target_compile_options(${name}_subject PUBLIC -O1 -g1 ${sanitizers})
  target_link_options(${name}_subject PUBLIC ${sanitizers})
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE ${name}_subject)
endfunction()

add_fuzzer(policy_fuzzer files/*.cpp policy/*.cpp report/snippet.cpp)
add_fuzzer(project_fuzzer files/*.cpp project/setup/compile_flags.cpp project/scanning/exclusions.cpp
           project/scanning/respelling.cpp project/scanning/source_scan.cpp project/scanning/tokens.cpp)
add_fuzzer(ptx_fuzzer ptx/syntax.cpp)
