// A thousand instantiations, each too large to follow. Trying them all would take minutes.

template <int Depth>
__device__ int grow(int x) {
  if constexpr (Depth == 0) {
    return x;
  } else {
    return grow<Depth - 1>(grow<Depth - 1>(x));
  }
}

template <int N>
__global__ void huge(int* p) {
  p[N] += grow<24>(threadIdx.x);
}

template <int First, int Count>
void launch(int* p) {
  if constexpr (Count == 1) {
    huge<First><<<1, 64>>>(p);
  } else {
    launch<First, Count / 2>(p);
    launch<First + Count / 2, Count / 2>(p);
  }
}

void launch_all(int* p) { launch<0, 1024>(p); }
