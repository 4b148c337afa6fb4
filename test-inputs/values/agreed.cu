// Values that a reduction, a broadcast or a common computation makes equal.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

__device__ float warp_sum(float v) {
  for (int i = 0; i < 5; ++i) v += __shfl_xor_sync(~0U, v, 1 << i);
  return v;
}
__global__ void block_sum_in_every_thread(const float* x, float* y) {
  __shared__ float sums[32];
  const float mine = warp_sum(x[blockIdx.x * blockDim.x + threadIdx.x]);
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = mine;
  __syncthreads();
  y[blockIdx.x] = warp_sum(threadIdx.x % 32 < 4 ? sums[threadIdx.x % 32] : 0.f);  // expect: benign-same-value
}
__global__ void warp_sums_differ(const float* x, float* y) {
  y[blockIdx.x] = warp_sum(x[blockIdx.x * blockDim.x + threadIdx.x]);  // expect: word-width-safe
}
__global__ void broadcast(const float* x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i / 32] = __shfl_sync(~0U, x[i], 3);  // expect: benign-same-value
}
__global__ void tile_maximum(const float* x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  y[i / 16] = cg::reduce(tile, x[i], cg::greater<float>());  // expect: benign-same-value
}
__global__ void counted(const float* x, int* y) {
  y[blockIdx.x] = __syncthreads_count(x[threadIdx.x] > 0.f);  // expect: benign-same-value
}
__global__ void ballot_word(const float* x, unsigned* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i / 32] = __ballot_sync(~0U, x[i] > 0.f);  // expect: benign-same-value
}
__global__ void all_sum_one_row(const float* x, float* y, int n) {
  float sum = 0;
  for (int j = 0; j < n; ++j) {
    for (int k = 0; k < 4; ++k) sum += x[(blockIdx.x * n + j) * 4 + k];
  }
  y[blockIdx.x] = sum;  // expect: benign-same-value
}
__global__ void total_from_shared(const float* x, float* y) {
  __shared__ float total;
  if (threadIdx.x == 0) total = 0.f;
  __syncthreads();
  atomicAdd(&total, x[threadIdx.x]);
  __syncthreads();
  y[blockIdx.x] = total;  // expect: benign-same-value
}
__global__ void reduced_on_request(const float* x, float* y, bool wanted) {
  float v = x[threadIdx.x];
  if (wanted) v = warp_sum(v);
  if (wanted) y[threadIdx.x / 32] = v;  // expect: benign-same-value
}
__global__ void two_constants(const float* x, int* y) {
  y[blockIdx.x] = threadIdx.x < 64 ? 1 : 2;  // expect: word-width-safe
}
__global__ void zero_at_two_widths(int* y) {
  if (threadIdx.x == 0) *reinterpret_cast<int4*>(y) = make_int4(0, 0, 0, 0);  // expect: benign-same-value
  if (threadIdx.x == 32) y[1] = 0;                                            // expect: benign-same-value
}

void run(const float* x, float* y, int* counts, unsigned* words, int n) {
  reduced_on_request<<<1, 128>>>(x, y, n > 0);
  block_sum_in_every_thread<<<8, 128>>>(x, y);
  warp_sums_differ<<<8, 128>>>(x, y);
  broadcast<<<8, 128>>>(x, y);
  tile_maximum<<<8, 128>>>(x, y);
  counted<<<8, 128>>>(x, counts);
  ballot_word<<<8, 128>>>(x, words);
  all_sum_one_row<<<8, 128>>>(x, y, n);
  total_from_shared<<<8, 128>>>(x, y);
  two_constants<<<8, 128>>>(x, counts);
  zero_at_two_widths<<<1, 128>>>(counts);
}
