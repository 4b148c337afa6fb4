// The built-in operators fit a long better, and the declared ones a Period. nvcc calls the latter.
struct Period {
  int length;
  __device__ operator int() const { return 1; }
  __device__ int operator-(int at) const { return length - at; }
};
__device__ int operator%(int at, const Period& period) { return at % period.length; }

__global__ void reverse(const float* in, float* out) {
  __shared__ float row[64];
  const long t = threadIdx.x;
  const Period period{64};
  row[t % period] = in[t];
  __syncthreads();
  out[t] = row[period - t - 1];
}

void run(const float* in, float* out) { reverse<<<1, 64>>>(in, out); }
