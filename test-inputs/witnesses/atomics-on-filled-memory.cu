// Each atomic would change nothing if memory started at zero.
__device__ int id(int x, int d = 1) { return d ? id(x, d - 1) : x; }  // The prover gives up on it.
__global__ void insert(const int* keys, int* slots, int* counts, int n, int cap) {
  int i = id(blockIdx.x * blockDim.x + threadIdx.x);
  if (i >= n) return;
  int key = keys[i];
  for (int h = key % cap, z = 0; z < cap; z++, h = (h + 1) % cap) {
    int p = atomicCAS(&slots[h], -1, key);
    if (p == -1 || p == key) {
      counts[h] += 1;  // expect: needs-atomic
      return;
    }
  }
}
__global__ void minimum(int* o, const int* b, int* least) {
  int i = id(blockIdx.x * blockDim.x + threadIdx.x);
  atomicMin(least, b[i]);  // expect: missing-sync
  o[i] = b[i] - *least;
}
__global__ void anyNan(int* o, const float* b) {
  __shared__ int bad;
  int i = id(blockIdx.x * blockDim.x + threadIdx.x);
  if (threadIdx.x == 0) bad = 0;
  __syncthreads();
  atomicOr(&bad, isnan(b[i]));  // expect: missing-sync
  o[i] = bad;
}
