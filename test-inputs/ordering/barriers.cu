// Barriers that are skipped, and barriers that are not enough.
__global__ void scan_in_place(int* y) {
  __shared__ int sums[128];
  sums[threadIdx.x] = y[threadIdx.x];
  __syncthreads();
  for (int gap = 1; gap < 128; gap *= 2) {
    if (threadIdx.x >= gap) sums[threadIdx.x] += sums[threadIdx.x - gap];  // expect: missing-sync
    __syncthreads();
  }
  y[threadIdx.x] = sums[threadIdx.x];
}
__global__ void histogram_not_cleared_first(const unsigned char* x, unsigned* y) {
  __shared__ unsigned bins[256];
  bins[threadIdx.x] = 0;  // expect: needs-atomic
  atomicAdd(&bins[x[threadIdx.x]], 1);  // expect: needs-atomic
  __syncthreads();
  y[threadIdx.x] = bins[threadIdx.x];
}
__global__ void barrier_only_on_request(float* y, bool wait) {
  __shared__ float tile[128];
  tile[threadIdx.x] = y[threadIdx.x];  // expect: missing-sync
  if (wait) __syncthreads();
  y[threadIdx.x] = tile[127 - threadIdx.x];
}
__global__ void loop_that_may_not_run(float* y, int n) {
  __shared__ float tile[128];
  tile[threadIdx.x] = y[threadIdx.x];  // expect: missing-sync
  for (int i = 0; i < n; ++i) __syncthreads();
  y[threadIdx.x] = tile[127 - threadIdx.x];
}
__global__ void strided_loop(float* y, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    y[i] = 1.f;
    __syncthreads();  // expect: divergent-barrier
  }
}
__global__ void skipped_by_continue(float* y, int n) {
  for (int i = 0; i < n; ++i) {
    if (y[i * 128 + threadIdx.x] < 0.f) continue;
    __syncthreads();  // expect: divergent-barrier
  }
}
__device__ void wait_if_in_range(int n) {
  if (threadIdx.x >= n) return;
  __syncthreads();  // expect: divergent-barrier
}
__global__ void return_from_a_helper_is_no_exit(float* y, int n) {
  wait_if_in_range(n);
  y[threadIdx.x] = 1.f;
}
__device__ void whole_body(int n) {
  if (threadIdx.x >= n) return;
  __syncthreads();
}
__global__ void return_from_the_last_call_is_one(int n) { whole_body(n); }
__global__ void warp_barrier_for_some_lanes() {
  if (threadIdx.x % 32 < 16) __syncwarp();  // expect: divergent-barrier
}
__global__ void warp_barrier_for_some_warps(int n) {
  if (threadIdx.x / 32 < n) __syncwarp();
}
__global__ void all_warps_reduce_the_same(const int* x, int n) {
  __shared__ int votes[32];
  for (int i = 0; i < n; ++i) {
    if (threadIdx.x < 32) votes[threadIdx.x] = x[i * 32 + threadIdx.x];
    __syncthreads();
    const bool all = __all_sync(~0U, votes[threadIdx.x % 32]);
    __syncthreads();
    if (!all) break;
  }
}

void run(float* y, int* keys, const unsigned char* bytes, unsigned* bins, int n, bool wait) {
  scan_in_place<<<1, 128>>>(keys);
  histogram_not_cleared_first<<<1, 256>>>(bytes, bins);
  barrier_only_on_request<<<1, 128>>>(y, wait);
  loop_that_may_not_run<<<1, 128>>>(y, n);
  strided_loop<<<1, 128>>>(y, n);
  skipped_by_continue<<<1, 128>>>(y, n);
  return_from_a_helper_is_no_exit<<<1, 128>>>(y, n);
  return_from_the_last_call_is_one<<<1, 128>>>(n);
  warp_barrier_for_some_lanes<<<1, 128>>>();
  warp_barrier_for_some_warps<<<1, 128>>>(n);
  all_warps_reduce_the_same<<<1, 128>>>(keys, n);
}
