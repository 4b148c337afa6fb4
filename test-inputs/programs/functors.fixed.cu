// Functors whose calls each keep to their own elements.
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/tabulate.h>
#include <thrust/transform_reduce.h>
#include <thrust/zip_function.h>

#include <cub/cub.cuh>

struct Saxpy {
  float a;
  template <class Tuple>
  __host__ __device__ void operator()(Tuple t) const {
    thrust::get<1>(t) += a * thrust::get<0>(t);
  }
};

template <class T>
struct Scale {
  T factor;
  __device__ void operator()(T& x) const { x *= factor; }
};

struct Evens {
  __host__ __device__ int operator()(int i) const { return 2 * i; }
};

void onVectors(thrust::device_vector<float>& x, thrust::device_vector<float>& y) {
  const auto both = thrust::make_zip_iterator(thrust::make_tuple(x.begin(), y.begin()));
  thrust::for_each(both, both + x.size(), Saxpy{2});
  thrust::for_each(x.begin(), x.end(), Scale<float>{3});
  thrust::for_each_n(thrust::make_zip_iterator(x.begin(), y.begin()), x.size(),
                     thrust::make_zip_function([] __device__(float& a, float& b) { a += b; }));
  thrust::for_each(y.rbegin(), y.rend(), [] __device__(auto& b) { b -= 1; });
  thrust::transform(x.begin(), x.end(), y.begin(), y.begin(),
                    [] __device__(float a, float b) { return a + b; });
}

void throughPointers(thrust::device_vector<float>& x, thrust::device_ptr<float> y, int n) {
  const auto from = x.begin();
  const auto numbers = thrust::make_counting_iterator(0);
  thrust::for_each(numbers, numbers + n, [=] __device__(int i) { y[i] = from[n - 1 - i]; });
  const auto evens = thrust::make_transform_iterator(numbers, Evens());
  thrust::for_each(evens, evens + n, [=] __device__(int i) { *(y + i) += y[i + 1]; });
}

void withCub(float* x, int n) {
  cub::DeviceFor::ForEachN(x, n, [] __device__(float& value) { value += 1; });
  cub::DeviceFor::Bulk(n, [=] __device__(int i) { x[i] += x[n + i]; });
}

__global__ void eachRow(float* rows, int width) {
  float* row = rows + (blockIdx.x * blockDim.x + threadIdx.x) * width;
  thrust::for_each(thrust::seq, row, row + width, [](float& value) { value *= 2; });
}

template <class Body>
__global__ void forAll(int n, Body body) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) body(i);
}

template <class Body>
void launch_n(int n, Body body) {
  forAll<<<(n + 255) / 256, 256>>>(n, body);
}

void withAHelper(float* x, int n) {
  launch_n(n, [=] __device__(int i) { x[i] += 1; });
}

struct Tally {
  int* total;
  __host__ __device__ void operator()(int value) const { *total += value; }
};

void onTheHost(int* values, int n, int* total) {
  thrust::for_each(values, values + n, Tally({total}));
  thrust::for_each(thrust::host, values, values + n, Tally{total});
}
