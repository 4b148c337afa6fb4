// Only a size of zero would take a warp to its neighbour's list, or skip the loop's barriers.
__global__ void kthOfEachWarp(const float* in, float* out, int k) {
  __shared__ float lists[4 * 32];
  float* list = lists + threadIdx.x / 32 * 32;
  const int lane = threadIdx.x % 32;
  list[lane] = in[threadIdx.x];  // expect: tested
  __syncwarp();
  const float kth = list[k - 1];
  for (int i = lane; i < k; i += 32) out[threadIdx.x / 32 * 32 + i] = kth;
}

void pick(const float* in, float* out, int k) {
  if (k <= 32) kthOfEachWarp<<<1, 128>>>(in, out, k);
}

__global__ void scoreQueries(const float* queries, const float* centres, float* out, int count,
                             int probes) {
  __shared__ float query[64];
  __shared__ float residual[64];
  const int t = threadIdx.x;
  float sum = 0;
  for (int q = 0; q < count; ++q) {
    query[t] = queries[q * 64 + t];  // expect: tested
    __syncthreads();
    const float mirrored = query[63 - t];
    for (int p = 0; p < probes; ++p) {
      residual[t] = mirrored - centres[p * 64 + t];
      __syncthreads();
      sum += residual[t ^ 1];
      __syncthreads();
    }
    sum += mirrored;
  }
  out[t] = sum;
}

void score(const float* queries, const float* centres, float* out, int count, int probes) {
  scoreQueries<<<1, 64>>>(queries, centres, out, count, probes);
}

// Only a halo wider than the block would wrap `inner`, and take the first part into the second.
__global__ void windows(const int* in, int* out, size_t halo) {
  extern __shared__ int parts[];
  const unsigned short inner = blockDim.x - halo;
  if (threadIdx.x < inner) parts[threadIdx.x] = in[threadIdx.x];  // expect: tested
  parts[blockDim.x - halo + threadIdx.x] = 0;                     // expect: tested
  __syncthreads();
  out[threadIdx.x] = parts[threadIdx.x];
}

void slide(const int* in, int* out, size_t halo) { windows<<<1, 64, 512>>>(in, out, halo); }
