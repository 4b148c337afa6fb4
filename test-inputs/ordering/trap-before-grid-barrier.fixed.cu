// A check that one warp makes ends the whole launch if it fails, so nobody is left waiting.
#include <cooperative_groups.h>
#include <cassert>
__global__ void step(float* data, float* out, int parts) {
  const int i = blockIdx.x * 128 + threadIdx.x;
  if (threadIdx.x >= 96 && parts < 2) asm("trap;");
  assert(data[i] >= 0);
  data[i] += 1.0f;
  cooperative_groups::this_grid().sync();
  out[i] = data[1023 - i];
}
void run(float* data, float* out, int parts) {
  void* arguments[] = {&data, &out, &parts};
  cudaLaunchCooperativeKernel((void*)step, 8, 128, arguments);
}
