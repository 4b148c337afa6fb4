// Only the launcher knows the kernel's policy class and which shape fits its constants, and the
// kernel's traits exist for one type.
// No barrier separates the fill from the reads.
template <class Out>
struct Limits;
template <>
struct Limits<short> {
  static constexpr float kMost = 32767;
};

template <int kColumns>
struct Mirror {
  __device__ static int of(int column) { return kColumns - 1 - column; }
};

template <int kColumns, int kRows, class Order, class In, class Out>
__global__ void permuteRows(const In* in, Out* out) {
  static_assert(kColumns * kRows == 96);
  __shared__ In tile[kRows][kColumns];
  const int at = (blockIdx.x * kRows + threadIdx.y) * kColumns + threadIdx.x;
  tile[threadIdx.y][threadIdx.x] = in[at];  // expect: missing-sync
  out[at] = fminf(tile[threadIdx.y][Order::of(threadIdx.x)], Limits<Out>::kMost);
}

template <class In, class Out>
void permute(const In* in, Out* out, int tiles, bool isWide) {
  if (isWide) {
    permuteRows<48, 2, Mirror<48>><<<tiles, dim3(48, 2)>>>(in, out);
  } else {
    permuteRows<12, 8, Mirror<12>><<<tiles, dim3(12, 8)>>>(in, out);
  }
}
