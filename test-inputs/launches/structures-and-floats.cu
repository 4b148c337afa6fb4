// Each grid has one block wherever the update runs, which only the host code shows.
#include <cmath>

struct Work {
  float* total;
  int parts;
};

__global__ void from_reference(Work work) {
  if (threadIdx.x == 0 && work.parts == 1) *work.total += 1;
}
__global__ void from_value(Work work) {
  if (threadIdx.x == 0 && work.parts == 1) *work.total += 1;
}
void by_reference(const Work& work) { from_reference<<<work.parts, 32>>>(work); }
void by_value(Work work) { from_value<<<work.parts, 32>>>(work); }

__global__ void from_ceiling(float* total) {
  if (threadIdx.x == 0) *total += 1;
}
void rounded_up(float* total, int n) {
  if (n <= 128) from_ceiling<<<std::ceil(n / 128.0f), 128>>>(total);
}

// The helper is long, but it sets the shape.
dim3 stripes;
__global__ void from_helper(int* image) {
  image[(blockIdx.y * 16 + threadIdx.y) * 32 + blockIdx.x * 8 + threadIdx.x] = blockIdx.x;
}
#define EIGHT(step) step step step step step step step step
void configure(int* image) {
  EIGHT(EIGHT(cudaMemset(image + 1, 0, 4 * sizeof(int)); cudaMemset(image + 2, 0, 8);))
  stripes = dim3(4, 5);
}
void striped(int* image) {
  configure(image);
  from_helper<<<stripes, dim3(8, 16)>>>(image);
}
