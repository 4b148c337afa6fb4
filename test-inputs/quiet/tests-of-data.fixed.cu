// A test of an element does not tie its column to the stride, and a warp has 32 threads on the host too.
__global__ void shrink(float* weights, const float* steps, int rows, int columns, int stride) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= columns || y >= rows) return;
  const float before = weights[y * stride + x], after = before - steps[y * stride + x];
  if ((after > 0) ^ (before > 0)) {
    weights[y * stride + x] = 0;
  } else {
    weights[y * stride + x] = after;
  }
}

__global__ void inRows(float* out) {
  __shared__ float first[4];
  if (threadIdx.x == 0) first[threadIdx.y] = 1;
  __syncwarp();
  out[threadIdx.y * blockDim.x + threadIdx.x] = first[threadIdx.y];
}

void run(float* out) {
  int lanes;
  cudaDeviceGetAttribute(&lanes, cudaDevAttrWarpSize, 0);
  inRows<<<1, dim3(lanes, 4)>>>(out);
}
