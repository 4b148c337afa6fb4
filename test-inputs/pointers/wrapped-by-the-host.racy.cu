// One buffer is passed twice, once inside an object that only wraps its pointer.
#include <memory>
#define SHIFT out[threadIdx.x] = in[threadIdx.x + 1]
__global__ void owning(const float* in, float* out) { SHIFT; }  // expect: missing-sync
__global__ void pitching(cudaPitchedPtr in, cudaPitchedPtr out) {
  ((float*)out.ptr)[threadIdx.x] = ((float*)in.ptr)[threadIdx.x + 1];  // expect: missing-sync
}
void owned(float* p) {
  std::unique_ptr<float, cudaError_t (*)(void*)> u(p, cudaFree);
  owning<<<1, 64>>>(u.get(), p);
}
void pitched(float* p) {
  pitching<<<1, 64>>>(make_cudaPitchedPtr(p, 512, 128, 1), make_cudaPitchedPtr(p, 512, 128, 1));
}
