// Thrust waits for its stream unless it is told not to. CUB never does.
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>

#include <cub/cub.cuh>

__global__ void fill(float* x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = i;
}

__global__ void twice(const float* x, float* y, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    y[i] = 2 * x[i];
}

static cudaStream_t apart() {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}

float reducesOnTheDefaultStream(int n) {
  thrust::device_vector<float> x(n);
  fill<<<(n + 63) / 64, 64, 0, apart()>>>(thrust::raw_pointer_cast(x.data()), n);
  return thrust::reduce(x.begin(), x.end());  // expect: stream-race
}

float reducesOnItsStream(float* x, int n) {
  cudaStream_t stream = apart();
  fill<<<(n + 63) / 64, 64, 0, stream>>>(x, n);
  return thrust::reduce(thrust::cuda::par.on(stream), x, x + n);
}

void sortsAndWaits(float* x, float* y, int n) {
  const auto policy = thrust::cuda::par.on(apart());
  thrust::sort(policy, x, x + n);
  twice<<<8, 64>>>(x, y, n);
}

void runsAFunctorAndGoesOn(float* x, float* y, int n) {
  thrust::for_each_n(thrust::cuda::par_nosync.on(apart()), thrust::counting_iterator<int>(0), n,
                     [=] __device__(int i) { x[i] = i; });
  twice<<<8, 64>>>(x, y, n);  // expect: stream-race
}

void sumsWithCub(float* x, float* sum, float* result, int n) {
  cudaStream_t stream = apart();
  void* storage = nullptr;
  size_t bytes = 0;
  fill<<<(n + 63) / 64, 64, 0, stream>>>(x, n);
  cub::DeviceReduce::Sum(storage, bytes, x, sum, n);
  cudaMalloc(&storage, bytes);
  cub::DeviceReduce::Sum(storage, bytes, x, sum, n, stream);
  cudaMemcpy(result, sum, 4, cudaMemcpyDeviceToHost);  // expect: stream-race
}
