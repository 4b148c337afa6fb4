// A guess of fewer threads than the launch has would let `low` run into `high`.
template <class Order, int kThreads>
struct Halves {
  float low[kThreads];
  float high[kThreads];
};

template <int kThreads>
__global__ void exchange(float* data) {
  __shared__ Halves<void, kThreads> halves;
  halves.low[threadIdx.x] = data[threadIdx.x];
  const float first = halves.low[threadIdx.x];
  __syncthreads();
  halves.high[threadIdx.x] = first;
  data[threadIdx.x] = halves.low[threadIdx.x ^ 1];
}

template <int kThreads>
void run(float* data) {
  exchange<kThreads><<<1, 128>>>(data);
}
