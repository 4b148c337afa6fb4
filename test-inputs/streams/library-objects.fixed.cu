// Thrust's vectors and CUB's storage on streams.
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/host_vector.h>
#include <thrust/transform.h>

#include <cub/cub.cuh>

__global__ void fill(float* x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = i;
}

static cudaStream_t apart() {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}

void sharesStorage(float* x, float* y, float* sums, int n) {
  cudaStream_t a = apart(), b = apart();
  size_t bytes = 0;
  void *first, *second;
  cub::DeviceReduce::Sum(nullptr, bytes, x, sums, n);
  cudaMalloc(&first, bytes);
  cudaMalloc(&second, bytes);
  cub::DeviceReduce::Sum(first, bytes, x, sums, n, a);
  cub::DeviceReduce::Sum(second, bytes, y, sums + 1, n, b);
}

float readsAnElement(int n) {
  cudaStream_t stream = apart();
  thrust::device_vector<float> x(n);
  fill<<<(n + 63) / 64, 64, 0, stream>>>(x.data().get(), n);
  cudaStreamSynchronize(stream);
  return x[0];
}

float copiesAVector(int n) {
  cudaStream_t stream = apart();
  thrust::device_vector<float> x(n);
  fill<<<(n + 63) / 64, 64, 0, stream>>>(thrust::raw_pointer_cast(&x[0]), n);
  cudaStreamSynchronize(stream);
  thrust::host_vector<float> result = x;
  return result[0];
}

void transformsWithoutWaiting(float* x, float* y, int n) {
  cudaStream_t a = apart(), b = apart();
  auto first = thrust::device_pointer_cast(x);
  thrust::transform(thrust::cuda::par.on(a), first, first + n, thrust::device_pointer_cast(y), thrust::negate<float>());
  cudaMemsetAsync(x, 0, n * 4, b);
}

void scansBehindAnUpload(const int* host, int* x, int* y, void* storage, size_t bytes, int n) {
  cudaStream_t stream = apart();
  cudaMemcpyAsync(x, host, n * 4, cudaMemcpyHostToDevice, stream);
  cub::DeviceScan::ExclusiveSum(storage, bytes, x, y, n, stream);
}
