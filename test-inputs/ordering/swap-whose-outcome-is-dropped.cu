// A read seeds a compare-and-swap only if what it decides depends on the outcome.
__global__ void once(int* flag, int* wins) {
  int old = *flag;
  if (old == 0) {
    atomicCAS(flag, old, 1);  // expect: missing-sync
    atomicAdd(wins, 1);
  }
}
__global__ void reserve(int* list, int* size) {
  int i = blockIdx.x * 64 + threadIdx.x, base = *size;
  if (threadIdx.x == 0) atomicCAS(size, base, base + 64);  // expect: missing-sync
  list[base + i] = i;
}
void run() {
  int *a, *b;
  cudaMalloc(&a, 4096);
  cudaMalloc(&b, 4096);
  once<<<4, 64>>>(a, b);
  reserve<<<4, 64>>>(a, b);
}
