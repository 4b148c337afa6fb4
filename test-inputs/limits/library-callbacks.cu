// Each store is made inside a library function whose body is not followed.
#include <cooperative_groups.h>
#include <thrust/device_ptr.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>

__global__ void through_a_capture(const int* keys, float* out) {
  thrust::for_each(thrust::seq, keys, keys + 4, [=](int key) { out[key] += threadIdx.x; });
}

__device__ int arrivals;
__global__ void through_a_global() {
  cooperative_groups::invoke_one(cooperative_groups::tiled_partition<32>(cooperative_groups::this_thread_block()),
                                 [] { ++arrivals; });
}

__global__ void through_a_wrapped_pointer(thrust::device_ptr<float> out) {
  out[threadIdx.x / 2] = threadIdx.x;
}
