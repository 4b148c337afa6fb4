// The host keeps the halves apart in a way that the analysis cannot follow, so they are no finding.
struct Tensor {
  float* data;
  int rows, half;
};

__global__ void two_halves(float* y, int rows, int half) {
  if (threadIdx.x < rows) {
    y[threadIdx.x] = 1.f;
    y[half + threadIdx.x] = 2.f;
  }
}
__global__ void one_slot(float* y, int rows) {
  if (threadIdx.x < rows) *y = threadIdx.x;  // expect: word-width-safe
}

void run(const Tensor* tensor) {
  two_halves<<<1, 64>>>(tensor->data, tensor->rows, tensor->half);
  one_slot<<<1, 64>>>(tensor->data, tensor->rows);
}
