// The windows overlap, so two of them can have their maximum in one place.
__global__ void maxPoolBackward(float* dx, const float* x, const float* dy) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, best = 2 * i;
  for (int j = 1; j < 4; ++j)
    if (x[2 * i + j] > x[best]) best = 2 * i + j;
  dx[best] += dy[i];  // expect: needs-atomic
}
