// Each kernel also has a launch that is harmless, which must not hide this one.

__global__ void in_a_graph(int* out) {
  *out = threadIdx.x;  // expect: word-width-safe
}
void build(cudaGraph_t graph, int* out) {
  in_a_graph<<<1, 1>>>(out);
  void* arguments[] = {&out};
  cudaKernelNodeParams node{};
  node.func = reinterpret_cast<void*>(in_a_graph);
  node.gridDim = dim3(1);
  node.blockDim = dim3(64);
  node.kernelParams = arguments;
  cudaGraphNode_t handle;
  cudaGraphAddKernelNode(&handle, graph, nullptr, 0, &node);
}

__global__ void in_a_recursion(int* out) {
  *out = threadIdx.x;  // expect: word-width-safe
}
void doubling(int* out, int threads) {
  in_a_recursion<<<1, threads>>>(out);
  if (threads < 64) doubling(out, threads * 2);
}
void start(int* out) { doubling(out, 1); }

__global__ void maybe_in_place(float* to, const float* from) {
  to[threadIdx.x] = from[threadIdx.x + 1];  // expect: missing-sync
}
void shift(float* data, float* spare, bool inPlace) {
  maybe_in_place<<<1, 64>>>(inPlace ? data : spare, data);
}

__global__ void from_the_device(int* out) {
  *out = threadIdx.x;  // expect: word-width-safe
}
__global__ void parent(int* out) {
  if (threadIdx.x == 0) from_the_device<<<1, 64>>>(out);
}
void both(int* out) {
  from_the_device<<<1, 1>>>(out);
  parent<<<1, 32>>>(out);
}
