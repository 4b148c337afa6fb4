// Barriers in loops and branches that do order everything. Each store has to be proved.
#include <cooperative_groups.h>

namespace cg = cooperative_groups;

__global__ void swapped_buffers(float* y, int steps) {
  __shared__ float first[128], second[128];
  float* from = first;
  float* to = second;
  from[threadIdx.x] = y[threadIdx.x];
  __syncthreads();
  for (int step = 0; step < steps; ++step) {
    to[threadIdx.x] = from[(threadIdx.x + 1) % 128];
    __syncthreads();
    float* const old = from;
    from = to;
    to = old;
  }
  y[threadIdx.x] = from[threadIdx.x];
}
__global__ void scan_in_two_halves(int* y) {
  __shared__ int halves[2 * 128];
  int out = 0, in = 1;
  halves[threadIdx.x] = y[threadIdx.x];
  __syncthreads();
  for (int gap = 1; gap < blockDim.x; gap *= 2) {
    out = 1 - out;
    in = 1 - out;
    halves[out * 128 + threadIdx.x] =
        halves[in * 128 + threadIdx.x] + (threadIdx.x >= gap ? halves[in * 128 + threadIdx.x - gap] : 0);
    __syncthreads();
  }
  y[threadIdx.x] = halves[out * 128 + threadIdx.x];
}
__global__ void ring_of_three(const float* x, float* y, int tiles) {
  __shared__ float ring[3][128];
  float sum = 0;
  for (int tile = 0; tile < tiles; ++tile) {
    ring[tile % 3][threadIdx.x] = x[tile * 128 + threadIdx.x];
    __syncthreads();
    sum += ring[tile % 3][127 - threadIdx.x];
  }
  y[threadIdx.x] = sum;
}
__global__ void until_all_agree(float* y) {
  __shared__ int changed;
  while (true) {
    if (threadIdx.x == 0) changed = 0;
    __syncthreads();
    if ((y[threadIdx.x] *= 0.5f) > 1.f) atomicOr(&changed, 1);
    __syncthreads();
    if (changed == 0) break;
    __syncthreads();
  }
}
__global__ void interleaved_tree(float* y) {
  extern __shared__ float sums[];
  sums[threadIdx.x] = y[blockIdx.x * blockDim.x + threadIdx.x];
  __syncthreads();
  for (unsigned gap = 1; gap < blockDim.x; gap *= 2) {
    if (threadIdx.x % (2 * gap) == 0) sums[threadIdx.x] += sums[threadIdx.x + gap];
    __syncthreads();
  }
  if (threadIdx.x == 0) y[blockIdx.x * blockDim.x] = sums[0];
}
__global__ void bitonic_of_any_size(int* y) {
  extern __shared__ int keys[];
  const unsigned t = threadIdx.x;
  keys[t] = y[t];
  __syncthreads();
  for (unsigned run = 2; run <= blockDim.x; run *= 2) {
    for (unsigned gap = run / 2; gap > 0; gap /= 2) {
      const unsigned mate = t ^ gap;
      if (mate > t && (keys[t] > keys[mate]) == ((t & run) == 0)) {
        const int kept = keys[t];
        keys[t] = keys[mate];
        keys[mate] = kept;
      }
      __syncthreads();
    }
  }
  y[t] = keys[t];
}
__global__ void tiles_of_eight(float* y) {
  __shared__ float slots[128];
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  slots[threadIdx.x] = y[threadIdx.x];
  tile.sync();
  y[threadIdx.x] = slots[threadIdx.x ^ 7];
}
__global__ void half_a_warp(float* y) {
  __shared__ float slots[16];
  if (threadIdx.x < 16) {
    slots[threadIdx.x] = y[threadIdx.x];
    __syncwarp(0xffff);
    y[threadIdx.x] = slots[15 - threadIdx.x];
  }
}
__global__ void work_queue(int* next, float* y, int items) {
  __shared__ int item;
  while (true) {
    if (threadIdx.x == 0) item = atomicAdd(next, 1);
    __syncthreads();
    const int mine = item;
    __syncthreads();
    if (mine >= items) return;
    y[mine * blockDim.x + threadIdx.x] += 1.f;
  }
}

void run(float* y, const float* x, int* keys, int n, int threads) {
  swapped_buffers<<<1, 128>>>(y, n);
  scan_in_two_halves<<<1, 128>>>(keys);
  ring_of_three<<<1, 128>>>(x, y, n);
  until_all_agree<<<1, 128>>>(y);
  interleaved_tree<<<n, threads, threads * sizeof(float)>>>(y);
  bitonic_of_any_size<<<1, threads, threads * sizeof(int)>>>(keys);
  tiles_of_eight<<<1, 128>>>(y);
  half_a_warp<<<1, 128>>>(y);
  work_queue<<<8, 128>>>(keys, y, n);
}
