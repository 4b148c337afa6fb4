find_package(Clang 22.1 CONFIG REQUIRED HINTS /usr/lib/llvm-22)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Z3 REQUIRED IMPORTED_TARGET z3)

add_compile_options(-Wall -Wextra)
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS})

# One library per folder. It is linked only to the folders that it may include.
function(add_folder name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR}/tool ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

add_folder(model model LLVM)
add_folder(engine engine model clang-cpp)
