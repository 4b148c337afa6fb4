// Only a type has to be guessed: the launcher chooses the width and the shape. All the threads of a
// row update its weight.
template <class T>
struct Rows {
  __device__ static int own() { return blockIdx.x * blockDim.y + threadIdx.y; }
};

template <int kWidth, class T>
__global__ void damp(T* rows, float* weights) {
  const int row = Rows<T>::own();
  const float weight = weights[row];
  for (int i = 0; i < kWidth; ++i) rows[(row * blockDim.x + threadIdx.x) * kWidth + i] *= weight;
  weights[row] = weight * 0.5f;  // expect: needs-atomic
}

template <class T>
void dampRows(T* rows, float* weights, int groups, bool isLong) {
  if (isLong) {
    damp<4><<<groups, dim3(32, 4)>>>(rows, weights);
  } else {
    damp<2><<<groups, dim3(16, 4)>>>(rows, weights);
  }
}
