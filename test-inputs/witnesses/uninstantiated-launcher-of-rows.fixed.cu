// Only a type has to be guessed: the launcher chooses the width and the shape. One thread of a row
// updates its weight.
template <class T>
struct Rows {
  __device__ static int own() { return blockIdx.x * blockDim.y + threadIdx.y; }
};

template <int kWidth, class T>
__global__ void damp(T* rows, float* weights) {
  const int row = Rows<T>::own();
  const float weight = weights[row];
  for (int i = 0; i < kWidth; ++i) rows[(row * blockDim.x + threadIdx.x) * kWidth + i] *= weight;
  __syncthreads();
  if (threadIdx.x == 0) weights[row] = weight * 0.5f;
}

template <class T>
void dampRows(T* rows, float* weights, int groups, bool isLong) {
  if (isLong) {
    damp<4><<<groups, dim3(32, 4)>>>(rows, weights);
  } else {
    damp<2><<<groups, dim3(16, 4)>>>(rows, weights);
  }
}
