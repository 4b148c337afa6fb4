// Dividing and multiplying by the same float does not give the index back.
__global__ void resample(int* out, int n) {
  const float u = (float)threadIdx.x / n;
  out[(int)(u * n)] = threadIdx.x;  // expect: word-width-safe
}
void run(int* out) { resample<<<1, 41>>>(out, 41); }  // Thread 1: 1.f / 41 * 41 = 0.99999994.
