#include "repeat.cuh"

#define LOOP() for (int i = 0; i < n; ++i, ++x)
__global__ void nestedLoops(int* out, int n) {
  int x = threadIdx.x;
  TIMES_64(LOOP) out[x] += 1;
}

#define BRANCH() if (n != __COUNTER__)
__global__ void nestedBranches(int* out, int n) { TIMES_1024(BRANCH) *out += 1; }

#define LEAVE() if (in[__COUNTER__] == threadIdx.x) return;
__global__ void manyExits(int* out, const int* in) {
  TIMES_1024(LEAVE)
  *out += 1;
}

#define STORE() out[threadIdx.x * n + __COUNTER__] = threadIdx.x;
__global__ void manyStores(int* out, int n) {
  TIMES_4096(STORE)
  *out += 1;
}

#define PHASE() tile[threadIdx.x] += 1; if (n > __COUNTER__) __syncthreads();
__global__ void manyBarriers(int n) {
  __shared__ int tile[1024];
  TIMES_1024(PHASE)
  tile[0] += 1;
}
