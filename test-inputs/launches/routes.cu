// Each kernel races only under the shape or the arguments that its launch gives it.
#define LAUNCH(kernel, blocks, ...) kernel<<<blocks, 64>>>(__VA_ARGS__)

__global__ void by_macro(float* y) { y[threadIdx.x] += 1.f; }    // expect: needs-atomic
__global__ void by_pointer(float* y) { y[threadIdx.x] += 1.f; }  // expect: needs-atomic
__global__ void by_lambda(float* y) { y[threadIdx.x] += 1.f; }   // expect: needs-atomic
__global__ void by_configuration(float* y) { y[threadIdx.x] += 1.f; }  // expect: needs-atomic
__global__ void by_argument_array(const float* x, float* y) {
  y[threadIdx.x] = x[63 - threadIdx.x];  // expect: missing-sync
}
__global__ void only_with_one_block(float* y) { y[threadIdx.x] += 1.f; }

static int blocks_for(int n, int sms) { return max(1, sms / ((n + 63) / 64)); }

void run(float* y, int n, int sms) {
  LAUNCH(by_macro, 2, y);
  void (*kernel)(float*) = by_pointer;
  kernel<<<2, 64>>>(y);
  const auto launch = [&](auto blocks) { by_lambda<<<dim3(1, blocks), 64>>>(y); };
  launch(2);
  cudaLaunchConfig_t configuration = {};
  configuration.gridDim = dim3(2);
  configuration.blockDim = dim3(64);
  cudaLaunchKernelEx(&configuration, by_configuration, y);
  void* arguments[] = {&y, &y};
  cudaLaunchKernel(reinterpret_cast<const void*>(by_argument_array), dim3(1), dim3(64), arguments, 0, nullptr);
  const int blocks = blocks_for(n, sms);
  if (blocks == 1) only_with_one_block<<<blocks, 64>>>(y);
}
