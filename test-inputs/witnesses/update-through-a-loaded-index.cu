// Each entry adds a literal or a value of its own, so equal keys lose updates.
__device__ int id(int x, int d = 1) { return d ? id(x, d - 1) : x; }  // The prover gives up on it.
__global__ void histogram(const int* key, int* bins, int n) {
  int i = id(blockIdx.x * blockDim.x + threadIdx.x);
  if (i < n) ++bins[key[i]];  // expect: needs-atomic
}
__global__ void sums(const int* key, const float* value, float* sum, int n) {
  int i = id(blockIdx.x * blockDim.x + threadIdx.x);
  if (i < n) sum[key[i]] += value[i];  // expect: needs-atomic
}
__global__ void members(const int* member, float* speed, float amount, int n) {
  int i = id(blockIdx.x * blockDim.x + threadIdx.x);
  if (i < n) speed[member[i]] += amount;  // expect: needs-atomic note
}
__device__ int root(const int* parent, int x) {
  return parent[x] >= x ? x : root(parent, parent[x]);
}
__global__ void componentSizes(const int* parent, int* size, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) size[root(parent, i)] += 1;  // expect: needs-atomic
}
