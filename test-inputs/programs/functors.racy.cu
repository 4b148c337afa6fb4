// Functors whose calls meet.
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

struct Smooth {
  const float* cells;
  __device__ float operator()(int i) const { return cells[i] + cells[i + 1]; }
};

void smoothsInPlace(float* cells, int n) {
  thrust::tabulate(thrust::device, cells, cells + n - 1, Smooth{cells});  // expect: missing-sync
}

struct Scatter {
  float* sums;
  template <class Tuple>
  __device__ void operator()(const Tuple& t) const {
    sums[thrust::get<0>(t)] += thrust::get<1>(t);  // expect: needs-atomic
  }
};

void scatters(thrust::device_vector<int>& keys, thrust::device_vector<float>& values, float* sums) {
  thrust::for_each(thrust::make_zip_iterator(keys.begin(), values.begin()),
                   thrust::make_zip_iterator(keys.end(), values.end()), Scatter{sums});
}

void throughAPermutation(thrust::device_vector<int>& keys, thrust::device_vector<int>& bins) {
  thrust::for_each_n(thrust::make_permutation_iterator(bins.begin(), keys.begin()), keys.size(),
                     [] __device__(int& bin) { ++bin; });  // expect: needs-atomic
}

void throughAThrustPointer(thrust::device_vector<int>& x) {
  const thrust::device_ptr<int> p = x.data();
  thrust::for_each_n(thrust::counting_iterator<int>(0), x.size() - 1, [=] __device__(int i) {
    p[i] = p[i + 1];  // expect: missing-sync
  });
}

struct CountedSquare {
  int* calls;
  __device__ float operator()(float x) const {
    ++*calls;  // expect: needs-atomic
    return x * x;
  }
};

float reduces(const float* x, int n, int* calls) {
  return thrust::transform_reduce(thrust::device, x, x + n, CountedSquare{calls}, 0.0f,
                                  thrust::plus<float>());
}

struct CountedLess {
  int* calls;
  __device__ bool operator()(int a, int b) const {
    *calls += 1;  // expect: needs-atomic
    return a < b;
  }
};

void sorts(thrust::device_vector<int>& x, int* calls) {
  thrust::sort(x.begin(), x.end(), CountedLess{calls});
}

struct MarkedRead {
  unsigned* marks;
  __device__ int operator()(int i) const {
    marks[i / 32] |= 1u << i % 32;  // expect: sub-word-hazard|undecided
    return i;
  }
};

int reducesAnIterator(unsigned* marks, int n) {
  const auto first =
      thrust::make_transform_iterator(thrust::counting_iterator<int>(0), MarkedRead{marks});
  return thrust::reduce(thrust::device, first, first + n);
}

template <class Body>
void launch_n(int n, Body body) {
  thrust::for_each_n(thrust::device, thrust::counting_iterator<int>(0), n, body);
}

void withAHelper(float* x, int n) {
  launch_n(n, [=] __device__(int i) { x[i / 2] += 1; });  // expect: needs-atomic
}

void seesItsThread(float* x, int n) {
  cub::DeviceFor::Bulk(n, [=] __device__(int) { x[threadIdx.x] += 1; });  // expect: undecided
}
