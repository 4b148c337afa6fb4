// Every kernel in this folder races, beyond what the analysis follows or close to that.

__device__ void descend(int* out, int depth) {
  if (depth == 0) *out += 1;
  else descend(out, depth - 1);
}
__global__ void direct(int* out, int depth) { descend(out, depth); }
__global__ void constantDepth(int* out) { descend(out, 100000); }

__device__ void odd(int* out, int n);
__device__ void even(int* out, int n) {
  if (n > 0) odd(out, n - 1);
}
__device__ void odd(int* out, int n) {
  if (n == 70) *out += 1;
  even(out, n - 1);
}
__global__ void mutual(int* out) { even(out, 201); }

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__global__ void branching(int* out) { out[fibonacci(threadIdx.x % 40)] += 1; }

__device__ int calls;
__device__ void withoutArguments() {
  if (clock() % 2 == 0) withoutArguments();
  calls += 1;
}
__global__ void throughGlobal() { withoutArguments(); }
