#include "gpu.h"

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <fstream>
#include <memory>

namespace crl::checks {
namespace {

void require(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

using Buffer = std::unique_ptr<void, cudaError_t (*)(void*)>;

Buffer deviceBuffer(std::size_t bytes) {
  void* memory = nullptr;
  require(cudaMalloc(&memory, bytes));
  return {memory, cudaFree};
}

Buffer pinnedBuffer(std::size_t bytes) {
  void* memory = nullptr;
  require(cudaMallocHost(&memory, bytes));
  return {memory, cudaFreeHost};
}

// The runtime knows only which CUDA the driver supports. Its release comes from the kernel module.
std::string driverVersion() {
  int cuda = 0;
  require(cudaDriverGetVersion(&cuda));
  std::string release = "unknown";
  std::ifstream("/sys/module/nvidia/version") >> release;
  return release + " (CUDA " + std::to_string(cuda / 1000) + "." +
         std::to_string(cuda % 1000 / 10) + ")";
}

}  // namespace

Machine findMachine() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorNoDevice || status == cudaErrorInsufficientDriver ||
      status == cudaErrorStubLibrary) {
    throw NoGpu(std::string("no usable GPU: ") + cudaGetErrorString(status));
  }
  require(status);
  cudaDeviceProp device{};
  require(cudaGetDeviceProperties(&device, 0));
  return {device.name, (device.major * 10) + device.minor, driverVersion(), CRL_NVCC_VERSION};
}

Tally measureOnGpu(const Experiment& experiment) {
  const std::size_t bytes = experiment.oracle.recordBytes * kTrialsPerLaunch;
  const Buffer records = deviceBuffer(bytes);
  const Buffer scratch = deviceBuffer(experiment.scratchBytes);
  const Buffer copy = pinnedBuffer(bytes);
  Tally total;
  for (std::uint64_t tried = 0; total.trials < kRequiredTrials && tried < 2 * kRequiredTrials;
       tried += kTrialsPerLaunch) {
    require(cudaMemset(records.get(), 0, bytes));
    if (scratch) require(cudaMemset(scratch.get(), 0, experiment.scratchBytes));
    experiment.launch(records.get(), scratch.get());
    require(cudaGetLastError());
    require(cudaMemcpy(copy.get(), records.get(), bytes, cudaMemcpyDeviceToHost));
    const Tally tally =
        inspect(experiment.oracle, static_cast<const unsigned char*>(copy.get()), kTrialsPerLaunch);
    total.trials += tally.trials;
    total.anomalies += tally.anomalies;
  }
  return total;
}

}  // namespace crl::checks
