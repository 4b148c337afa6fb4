#include <cub/cub.cuh>

__global__ void by_block_scan(const float* in, float* out) {
  using Scan = cub::BlockScan<int, 128>;
  __shared__ Scan::TempStorage storage;
  const float value = in[blockIdx.x * 128 + threadIdx.x];
  int slot = 0;
  Scan(storage).ExclusiveSum(value > 0, slot);
  if (value > 0) out[blockIdx.x * 128 + slot] = value;
}

__global__ void by_ballot(const float* in, float* out, int* used) {
  const int lane = threadIdx.x % 32;
  const float value = in[blockIdx.x * 128 + threadIdx.x];
  const unsigned keepers = __ballot_sync(0xffffffff, value > 0);
  int first = 0;
  if (lane == 0) first = atomicAdd(used, __popc(keepers));
  first = __shfl_sync(0xffffffff, first, 0);
  if (value > 0) out[first + __popc(keepers & ((1U << lane) - 1))] = value;
}

void launch(float* in, float* out, int* used) {
  by_block_scan<<<4, 128>>>(in, out);
  by_ballot<<<4, 128>>>(in, out, used);
}
