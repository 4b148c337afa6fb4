// What a loop changes in one instance says nothing for sure of the next.
template <int kStep>
__global__ void walk(int* out, int rows) {
  __shared__ int start[64];
  start[threadIdx.x] = threadIdx.x;
  int offset = 0;
  for (int row = 0; row < rows; ++row) {
    out[start[threadIdx.x] + offset] = threadIdx.x;
    if constexpr (kStep != 0) offset += kStep;
  }
}

template <int kStep>
__global__ void creep(int* out, int rows) {
  int offset = 0;
  for (int row = 0; row < rows; ++row) {
    out[threadIdx.x + offset] = threadIdx.x;  // expect: word-width-safe
    if constexpr (kStep != 0) offset += kStep;
  }
}

void run(int* out, int rows) {
  walk<64><<<1, 64>>>(out, rows);
  walk<0><<<1, 64>>>(out, rows);
  creep<64><<<1, 64>>>(out, rows);
  creep<0><<<1, 64>>>(out, rows);
  creep<32><<<1, 64>>>(out, rows);
}
