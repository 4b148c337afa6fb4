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

template <int Depth>
__device__ void stores(int* out) {
  if constexpr (Depth == 0) {
    out[threadIdx.x] += 1;
  } else {
    stores<Depth - 1>(out);
    stores<Depth - 1>(out + 1);
  }
}
__global__ void manyStores(int* out) { stores<30>(out); }
