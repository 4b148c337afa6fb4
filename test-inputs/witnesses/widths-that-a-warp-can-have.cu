// Correct for every width that a warp or a shuffle can have.
template <class T, int WARP_SIZE>
__global__ void rotate(T* o) {
  __shared__ T s[128];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  s[t] = o[i];
  __syncwarp();
  o[i] = s[t / WARP_SIZE * WARP_SIZE + (t + 1) % WARP_SIZE];
}
template <class T, int GROUP>
__global__ void groups(T* o) {
  __shared__ T s[128];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  s[t] = o[i];
  __syncwarp();
  o[i] = s[t / GROUP * GROUP] + __shfl_sync(~0u, t, 0, GROUP);
}
__global__ void groupsAtRunTime(float* o, int width) {
  __shared__ float s[1024];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  s[t] = o[i];
  __syncwarp();
  o[i] = s[t / width * width] + __shfl_sync(~0u, t, 0, width);
}
