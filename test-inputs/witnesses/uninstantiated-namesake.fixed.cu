// Nothing launches the second kernel. Only the constants of the first one compile in it.
template <int Lanes, int Rows, int Padding>
__global__ void copyRows(const float* in, float* out) {
  const int at = (blockIdx.x * Rows + threadIdx.x / Lanes) * Lanes + threadIdx.x % Lanes;
  out[at] = in[at];
}

template <int Lanes>
struct Mirror {
  __device__ static int of(int lane) { return Lanes - 1 - lane; }
};

template <int Lanes, int Rows, int Padding>
__global__ void __launch_bounds__(Lanes* Rows) mirrorRows(const float* in, float* out) {
  static_assert(Lanes * Rows == 96 && Padding < Rows);
  __shared__ float tile[Rows][Lanes + Padding];
  const int row = threadIdx.x / Lanes, lane = threadIdx.x % Lanes;
  tile[row][Mirror<Lanes>::of(lane)] = in[blockIdx.x * Lanes * Rows + threadIdx.x];
  __syncthreads();
  out[blockIdx.x * Lanes * Rows + threadIdx.x] = tile[row][lane];
}

void run(const float* in, float* out, int tiles) { copyRows<24, 4, 1><<<tiles, 96>>>(in, out); }
