__device__ unsigned spread(unsigned v) {
  v = (v | v << 2) & 0x33;
  return (v | v << 1) & 0x55;
}
__global__ void interleaved_bits(int* out) {
  out[spread(threadIdx.x) | spread(threadIdx.y) << 1] = threadIdx.x;
}

__global__ void reflected_code(int* out) { out[threadIdx.x ^ threadIdx.x >> 1] = threadIdx.x; }

__global__ void bit_reversal(float* data) {
  const unsigned partner = __brev(threadIdx.x) >> 24;
  if (threadIdx.x >= partner) return;
  const float own = data[threadIdx.x];
  data[threadIdx.x] = data[partner];
  data[partner] = own;
}

// Each thread takes the two elements whose indices differ in one bit.
__global__ void swap_along_bit(float* data, int bit) {
  const size_t id = blockIdx.x * blockDim.x + threadIdx.x;
  const size_t low = (id >> bit << (bit + 1)) | (id & ((1ULL << bit) - 1));
  const size_t high = low | 1ULL << bit;
  const float own = data[low];
  data[low] = data[high];
  data[high] = own;
}

__global__ void one_stretch_each(float* data, int n) {
  const int threads = gridDim.x * blockDim.x;
  const int id = blockIdx.x * blockDim.x + threadIdx.x;
  const int length = (n + threads - 1) / threads;
  for (int i = id * length; i < min(n, (id + 1) * length); ++i) data[i] += 1;
}

// With a length that is no power of two the stride ends at 0, and the index before the array.
__global__ void sweep_up_and_down(int n) {
  extern __shared__ float tree[];
  int stride = 1;
  for (int active = n >> 1; active > 0; active >>= 1) stride *= 2;
  for (int active = 1; active < n; active *= 2) {
    stride >>= 1;
    __syncthreads();
    if (threadIdx.x < active) tree[stride * (2 * threadIdx.x + 2) - 1] += 1;
  }
}

void launch(int* out, float* data, int n) {
  interleaved_bits<<<1, dim3(16, 16)>>>(out);
  reflected_code<<<1, 256>>>(out);
  bit_reversal<<<1, 256>>>(data);
  sweep_up_and_down<<<1, n / 2, n * 4>>>(n);
}
