// A dependent launch follows the kernel before it only where its own threads wait.
// flags: -arch=sm_90a
__global__ void produce(float* x) { x[blockIdx.x * 64 + threadIdx.x] = 1; }

__global__ void neverWaits(const float* x, float* y) {
  y[blockIdx.x * 64 + threadIdx.x] = x[blockIdx.x * 64 + threadIdx.x];  // expect: stream-race
}

__global__ void oneThreadWaits(const float* x, float* y) {
  if (threadIdx.x == 0) cudaGridDependencySynchronize();
  y[blockIdx.x * 64 + threadIdx.x] = x[blockIdx.x * 64 + threadIdx.x];  // expect: stream-race
}

__global__ void oneThreadWaitsForAll(const float* x, float* y) {
  if (threadIdx.x == 0) cudaGridDependencySynchronize();
  __syncthreads();
  y[blockIdx.x * 64 + threadIdx.x] = x[blockIdx.x * 64 + threadIdx.x];
}

template <class Kernel>
void launchEarly(Kernel kernel, const float* x, float* y, int isAllowed) {
  cudaLaunchAttribute attributes[1];
  attributes[0].id = cudaLaunchAttributeProgrammaticStreamSerialization;
  attributes[0].val.programmaticStreamSerializationAllowed = isAllowed;
  cudaLaunchConfig_t config = {dim3(8), dim3(64), 0, nullptr, attributes, 1};
  cudaLaunchKernelEx(&config, kernel, x, y);
}

void withoutAWait(float* x, float* y) {
  produce<<<8, 64>>>(x);
  launchEarly(neverWaits, x, y, 1);
}

void withOneWait(float* x, float* y) {
  produce<<<8, 64>>>(x);
  launchEarly(oneThreadWaits, x, y, 1);
}

void withABarrier(float* x, float* y) {
  produce<<<8, 64>>>(x);
  launchEarly(oneThreadWaitsForAll, x, y, 1);
}
