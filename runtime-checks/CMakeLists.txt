# Builds alone, without LLVM, or as a part of the linter's build.
cmake_minimum_required(VERSION 3.22)
project(cuda-race-checks LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  include(CTest)
endif()

set(chosen_architectures ${CMAKE_CUDA_ARCHITECTURES} $ENV{CUDAARCHS})
enable_language(CUDA)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.4)  # It brings cuda::ptx's bulk copies.
  if(PROJECT_IS_TOP_LEVEL)
    message(FATAL_ERROR "The runtime checks need CUDA 12.4 or later")
  endif()
  message(STATUS "Leaving out the runtime checks, which need CUDA 12.4 or later")
  return()
endif()
if(NOT chosen_architectures)
  # One build for each generation that nvcc knows, from Volta, where PTX's memory model starts.
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code
    OUTPUT_VARIABLE known COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[0-9]+" architectures "${known}")
  list(FILTER architectures INCLUDE REGEX "^(75|([7-9]|[1-9][0-9])0)$")
  if(NOT PROJECT_IS_TOP_LEVEL)
    # This keeps the linter's build short. Later GPUs compile sm_80's PTX when the program starts.
    list(FILTER architectures INCLUDE REGEX "^(7.|80)$")
  endif()
  set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "GPU architectures" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CUDA_STANDARD 17)

find_package(CUDAToolkit REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)

add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>")

add_library(litmus-kernels STATIC
  benign-same-value.cu word-width-safe.cu sub-word-hazard.cu sub-word-hazard-debug.cu
  needs-atomic.cu missing-sync.cu missing-sync-handoff.cu divergent-barrier.cu stream-race.cu)
set_source_files_properties(sub-word-hazard-debug.cu PROPERTIES COMPILE_OPTIONS -G)
# CUDA 13 deprecates double4, which existing code is full of.
target_compile_definitions(litmus-kernels PRIVATE __NV_NO_VECTOR_DEPRECATION_DIAG)

# These need Hopper's instructions, whatever the others are built for. Later GPUs compile the PTX.
add_library(hopper-kernels STATIC missing-sync-pipeline.cu arithmetic.cu)
set_target_properties(hopper-kernels PROPERTIES CUDA_ARCHITECTURES 90)

add_library(runtime-checks STATIC
  harness/detectors.cpp harness/gpu.cpp
  program/catalogue.cpp program/judge.cpp program/report.cpp program/report_json.cpp)
target_include_directories(runtime-checks PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(runtime-checks PRIVATE CRL_NVCC_VERSION="${CMAKE_CUDA_COMPILER_VERSION}")
target_link_libraries(runtime-checks
  PUBLIC nlohmann_json::nlohmann_json
  PRIVATE litmus-kernels hopper-kernels CUDA::cudart_static)

add_executable(cuda-race-checks program/main.cpp)
target_link_libraries(cuda-race-checks PRIVATE runtime-checks)

if(BUILD_TESTING)
  find_package(GTest REQUIRED)
  include(GoogleTest)
  add_executable(runtime-checks-tests tests/hardware_test.cpp tests/harness_test.cpp)
  target_link_libraries(runtime-checks-tests PRIVATE runtime-checks GTest::gtest_main)
  # A second process on the GPU would change the timing that provokes the anomalies.
  gtest_discover_tests(runtime-checks-tests TEST_FILTER "Gpu/*"
    PROPERTIES LABELS gpu RESOURCE_LOCK gpu TIMEOUT 300)
  gtest_discover_tests(runtime-checks-tests TEST_FILTER "-Gpu/*")

  function(add_refusal_test name message)
    add_test(NAME ChecksProgram.${name}
      COMMAND sh -c [["$@"; echo "status $?"]] sh $<TARGET_FILE:cuda-race-checks> ${ARGN})
    set_tests_properties(ChecksProgram.${name} PROPERTIES
      ENVIRONMENT CUDA_VISIBLE_DEVICES=-1 PASS_REGULAR_EXPRESSION "${message}.*status 2")
  endfunction()
  add_refusal_test(SaysThatThereIsNoGpu "no usable GPU")
  add_refusal_test(ListsTheRulesForAnUnknownOne "unknown rule 'racy'.* needs-atomic" --rule racy)
  add_refusal_test(RefusesAStrayArgument "unexpected argument 'kernel.cu'" kernel.cu)
endif()
