// Here zero is a size that the code expects: the kernel tests for it, or the host passes it.
__global__ void smooth(const float* in, float* out, int passes) {
  __shared__ float tile[64];
  const int t = threadIdx.x;
  tile[t] = in[t];  // expect: missing-sync
  float sum = 0;
  for (int pass = 0; pass < passes; ++pass) {
    __syncthreads();
    sum += tile[(t + pass) % 64] * in[pass];
  }
  if (passes == 0) sum = tile[63 - t];
  out[t] = sum;
}

__global__ void blur(const float* in, float* out, int passes) {
  __shared__ float tile[64];
  const int t = threadIdx.x;
  tile[t] = in[t];  // expect: missing-sync
  float sum = 0;
  for (int pass = 0; pass < passes; ++pass) {
    __syncthreads();
    sum += tile[(t + pass) % 64] * in[pass];
  }
  out[t] = sum + tile[63 - t];
}

void run(const float* in, float* out, int passes, bool isDraft) {
  smooth<<<1, 64>>>(in, out, passes);
  blur<<<1, 64>>>(in, out, isDraft ? 0 : passes);
}
