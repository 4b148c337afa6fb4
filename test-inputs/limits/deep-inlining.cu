#include "repeat.cuh"

template <int Depth>
__device__ void chain(int* out) {
  if constexpr (Depth == 0) *out += 1;
  else chain<Depth - 1>(out);
}
__global__ void deep(int* out) { chain<500>(out); }

// 2 to the 40th calls, once inlined.
template <int Depth>
__device__ int tree(int x) {
  if constexpr (Depth == 0) return x / 2;
  else return tree<Depth - 1>(tree<Depth - 1>(x) + 1);
}
__global__ void wide(int* out) { out[tree<40>(threadIdx.x)] += 1; }

// 2 to the 24th stores.
__device__ void store(int* out) { out[threadIdx.x] += 1; }
#define CALL_STORE() store(out++);
__device__ void stores(int* out) { TIMES_4096(CALL_STORE) }
#define CALL_STORES() stores(out++);
__global__ void manyStores(int* out) { TIMES_4096(CALL_STORES) }
