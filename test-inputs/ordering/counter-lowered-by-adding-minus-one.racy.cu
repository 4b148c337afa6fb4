// The counter is unsigned, so the amount looks like a large positive one.
__global__ void scratch(int* pool, unsigned* top, int* out) {
  int i = blockIdx.x * 64 + threadIdx.x;
  unsigned slot = atomicAdd(top, 1u);
  pool[slot] = i;  // expect: missing-sync
  out[i] = pool[slot];
  atomicAdd(top, -1);
}
void run() {
  int *a, *b;
  unsigned* c;
  cudaMalloc(&a, 4096);
  cudaMalloc(&b, 4096);
  cudaMalloc(&c, 4);
  scratch<<<4, 64>>>(a, c, b);
}
