// A thread that overwrites an element before it adds to it takes the element for its own.
__global__ void scatter_sums(const int* order, const float* in, float* out) {
  float* sum = &out[order[threadIdx.x]];
  *sum = in[threadIdx.x];                                    // expect: missing-sync note
  for (int i = 1; i < 4; ++i) *sum += in[threadIdx.x + i];  // expect: needs-atomic note
}

// Both buffers are written, but never the one that is read.
__global__ void ping_pong(const int2* runs, int* ping, int* pong) {
  const int2 run = runs[blockIdx.x];
  const int* from = run.y ? pong : ping;
  int* to = run.y ? ping : pong;
  to[run.x + threadIdx.x] = from[run.x + threadIdx.x];  // expect: missing-sync note
}

// All have read the old value before any of them stores the new one.
__global__ void stepped_together(int* steps) {
  const int old = steps[blockIdx.x];
  __syncthreads();
  steps[blockIdx.x] = old + 1;  // expect: benign-same-value
}

__global__ void stepped_by_every_block(int* steps) {
  const int old = *steps;
  __syncthreads();
  *steps = old + 1;  // expect: needs-atomic
}

void launch(int* steps) {
  stepped_together<<<2, 64>>>(steps);
  stepped_by_every_block<<<2, 64>>>(steps);
}
