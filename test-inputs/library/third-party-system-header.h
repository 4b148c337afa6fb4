// As if it were found through -isystem.
#pragma GCC system_header
namespace lib {
struct View {
  float* p;
  __device__ void add(int i, float v) const { p[i] += v; }
};
__device__ inline int lane(int width) { return threadIdx.x % width; }
}  // namespace lib
