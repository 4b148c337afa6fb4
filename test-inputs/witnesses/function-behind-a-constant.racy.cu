// The prover gives up on the recursion. A constant of a traits class names the function that
// fills the tile, and no barrier follows it.
__device__ int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }

template <int N>
__device__ void fill(int* tile) {
  tile[threadIdx.x] = depth(N);  // expect: missing-sync
}

template <int N>
struct Traits {
  static constexpr void (*load)(int*) = fill<N>;
};

__global__ void reverse(int* out) {
  __shared__ int tile[64];
  constexpr auto load = Traits<2>::load;
  load(tile);
  out[threadIdx.x] = tile[63 - threadIdx.x];
}

void run(int* out) { reverse<<<1, 64>>>(out); }
