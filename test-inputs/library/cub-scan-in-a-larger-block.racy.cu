// The scan is declared for one row of threads, so each row scans from zero.
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
__global__ void rows(int* out, const int* in) {
  using Scan = cub::BlockScan<int, 32>;
  __shared__ Scan::TempStorage storage;
  int keep = in[threadIdx.y * 32 + threadIdx.x] > 0, at;
  Scan(storage).ExclusiveSum(keep, at);
  if (keep) out[at] = threadIdx.y;  // expect: word-width-safe note
}
void run() {
  int *a, *b;
  cudaMalloc(&a, 4096);
  cudaMalloc(&b, 4096);
  rows<<<1, dim3(32, 4)>>>(a, b);
}
