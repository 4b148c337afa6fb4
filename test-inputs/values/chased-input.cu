// In a thread's first round, the links that it follows are still the kernel's input.
__global__ void shorten_paths(int* parent, int count) {
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  for (int node = first; node < count; node += gridDim.x * blockDim.x) {
    int root = node;
    while (parent[root] < root) root = parent[root];
    parent[node] = root;  // expect: missing-sync
  }
}
