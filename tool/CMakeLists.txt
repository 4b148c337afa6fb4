find_package(Clang 22.1 CONFIG REQUIRED HINTS /usr/lib/llvm-22)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Z3 REQUIRED IMPORTED_TARGET z3)

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 20)
  add_compile_options(--warning-suppression-mappings=${PROJECT_SOURCE_DIR}/cmake/warning-suppressions.txt)
endif()
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS})

include(${PROJECT_SOURCE_DIR}/cmake/precompiled_headers.cmake)

# One library per folder. It is linked only to the folders that it may include.
function(add_folder name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR}/tool ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PUBLIC ${ARGN})
  use_precompiled_headers(${name} ${ARGN})
endfunction()

add_folder(model model LLVM)
add_folder(source frontend/source model clang-cpp)
add_folder(execution execution model)
add_folder(machine frontend/machine execution source clang-cpp)
add_folder(library frontend/library machine clang-cpp)
add_folder(lowering frontend/lowering library clang-cpp)
add_folder(solver solver model)
add_folder(analysis analysis solver)
target_link_libraries(solver PRIVATE PkgConfig::Z3)
add_folder(rules ${PROJECT_SOURCE_DIR}/rules model)
add_folder(engine engine lowering analysis rules clang-cpp)

add_folder(files files model)
add_folder(project project engine files clang-cpp ${CMAKE_DL_LIBS})
set_property(SOURCE project/toolchain.cpp PROPERTY COMPILE_DEFINITIONS
             CRL_CLANG_PATH="${LLVM_TOOLS_BINARY_DIR}/clang++")
# The program finds its compatibility headers in ../share, in the build tree as when installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/cuda-race-lint)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/project/include
     ${PROJECT_BINARY_DIR}/share/cuda-race-lint/include SYMBOLIC)
install(DIRECTORY project/include DESTINATION share/cuda-race-lint)
add_folder(policy policy files)
add_folder(report report policy)
include(${PROJECT_SOURCE_DIR}/cmake/generated_sources.cmake)
target_include_directories(report PUBLIC ${GENERATED_DIR})

add_library(cuda-race-tidy MODULE tidy/module.cpp)
target_link_libraries(cuda-race-tidy PRIVATE engine source policy)
target_link_options(cuda-race-tidy PRIVATE LINKER:--exclude-libs,ALL)
use_precompiled_headers(cuda-race-tidy clang-cpp)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(cuda-race-lint ${cli_sources})
target_link_libraries(cuda-race-lint PRIVATE project report)
use_precompiled_headers(cuda-race-lint)
include(${PROJECT_SOURCE_DIR}/cmake/packaging.cmake)

add_subdirectory(fuzz EXCLUDE_FROM_ALL)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
