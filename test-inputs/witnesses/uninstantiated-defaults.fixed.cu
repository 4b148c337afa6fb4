// Nothing instantiates it, and only its defaults fit the constants in its body.
template <int kRows = 16, int kColumns = 8, bool kScales = false>
__global__ void __launch_bounds__(128) transposeTile(float* data) {
  __shared__ float tile[kRows * kColumns];
  const int t = threadIdx.y * blockDim.x + threadIdx.x;
  tile[t / 8 * kColumns + t % 8] = data[t];
  __syncthreads();
  data[t % 8 * kRows + t / 8] = kScales ? 2 * tile[t] : tile[t];
}
