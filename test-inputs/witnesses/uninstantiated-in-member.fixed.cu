// The only launch stands in a member template of a class template, which nothing instantiates.
template <int kWidth>
__global__ void reverse(float* data) {
  extern __shared__ float tile[];
  const int mine = threadIdx.y * kWidth + threadIdx.x;
  tile[mine * mine % 4099] = data[mine];
  __syncthreads();
  data[mine] = tile[threadIdx.x];
}

template <class T>
struct Solver {
  template <int kWidth>
  void step(T* data);
};

template <class T>
template <int kWidth>
void Solver<T>::step(T* data) {
  reverse<kWidth><<<1, dim3(kWidth, 2), 4099 * sizeof(T)>>>(data);
}
