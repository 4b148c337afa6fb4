# Each folder here is one GoogleTest program. It is linked to the library of the same name, if there
# is one, and to `support`, which runs the real binary in a temporary folder.

find_package(GTest REQUIRED)
include(GoogleTest)

add_compile_options(-O0)  # Tests take longer to compile than to run.
add_compile_definitions(
  CRL_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  CRL_BUILD_DIR="${PROJECT_BINARY_DIR}"
  CRL_BINARY="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/cuda-race-lint"
  CRL_PLUGIN="${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libcuda-race-tidy.so"
  CRL_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}")

set(test_headers ${standard_headers} <gmock/gmock.h> <gtest/gtest.h> <nlohmann/json.hpp>)
add_precompiled_headers(test_pch ${test_headers})
add_lint_headers(test_lint_pch ${test_headers})
foreach(target test_pch test_lint_pch)
  target_link_libraries(${target} PRIVATE GTest::gmock nlohmann_json::nlohmann_json)
endforeach()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC model GTest::gmock nlohmann_json::nlohmann_json)
reuse_precompiled_headers(test_support test_pch)

file(GLOB all_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
list(TRANSFORM all_sources REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
list(REMOVE_ITEM folders support)

foreach(folder IN LISTS folders)
  set(sources ${all_sources})
  list(FILTER sources INCLUDE REGEX "^${folder}/")
  add_executable(${folder}_tests ${sources})
  set_target_properties(${folder}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(${folder}_tests PRIVATE test_support GTest::gmock_main
                                                $<TARGET_NAME_IF_EXISTS:${folder}>)
  add_dependencies(${folder}_tests cuda-race-lint cuda-race-tidy)
  reuse_precompiled_headers(${folder}_tests test_pch)
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                       PROPERTIES LABELS ${folder} TIMEOUT 600)
endforeach()
