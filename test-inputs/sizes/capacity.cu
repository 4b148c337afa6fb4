// The halves meet only if `count` passes a capacity that some caller out of sight keeps it below.
__global__ void two_halves(float* y, int count) {
  extern __shared__ float halves[];
  for (int i = 0; i < count; ++i) {
    if (threadIdx.x < 2) halves[threadIdx.x * 256 + i] = threadIdx.x;
  }
  *y = threadIdx.x;  // expect: word-width-safe
}

// The children meet their parents only if a call out of sight starts the level too early.
__global__ void next_level(int* nodes, const int* ids, int* seen, int level) {
  if (threadIdx.x == 0) nodes[level + ids[0]] += 1;
  if (threadIdx.x == 1) *seen = nodes[0];
}

int level_start();
void launch_next_level(int* nodes, const int* ids, int* seen) {
  next_level<<<1, 32>>>(nodes, ids, seen, level_start());
}
