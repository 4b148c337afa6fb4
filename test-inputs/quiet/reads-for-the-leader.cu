// All threads read, and compute through assignments, calls and loops, but one result is kept.
#include <cstdio>

__device__ void merge(float* sum, float* count, float more, float weight) {
  *sum = *sum + more * weight;
  *count += weight;
}

__global__ void throughACall(const float* in, float* state) {
  float sum = in[0], count = 1;
  if (state[1] > 0) merge(&sum, &count, state[0], state[1]);
  if (threadIdx.x == 0) {
    state[0] = sum;    // expect: missing-sync note
    state[1] = count;  // expect: missing-sync note
  }
}

__global__ void throughACallForAll(const float* in, float* state, float* out) {
  float sum = in[0], count = 1;
  if (state[1] > 0) merge(&sum, &count, state[0], state[1]);
  if (threadIdx.x == 0) state[0] = sum;  // expect: missing-sync
  out[threadIdx.x] = sum;
}

__global__ void throughALoop(float* cells, int n) {
  float sum = 0;
  for (int i = 0; i < n; ++i) sum += cells[i];
  if (threadIdx.x == 0) cells[0] = sum;  // expect: missing-sync note
}

__global__ void throughALoopForAnother(float* cells, float* out, int n) {
  float sum = 0;
  for (int i = 0; i < n; ++i) sum += cells[i];
  if (threadIdx.x == 0) cells[0] = sum;  // expect: missing-sync
  if (threadIdx.x == 9) *out = sum;
}

__global__ void usedInTheNextRound(float* cells, float* out, int n) {
  float last = 0;
  for (int i = 0; i < n; ++i) {
    out[threadIdx.x] = last;
    last = cells[i];
    if (threadIdx.x == 0) cells[i] = last + 1;  // expect: missing-sync
  }
}

__global__ void overwrittenForOthers(int* cells, int* out) {
  int value;
  value = cells[0];
  if (threadIdx.x != 0) value = 0;
  out[threadIdx.x] = value;
  if (threadIdx.x == 0) cells[0] = value + 1;  // expect: missing-sync note
}

__global__ void decidesABranch(int* cells, int* out) {
  int value;
  value = cells[0];
  if (value > 3) out[threadIdx.x] = 1;
  if (threadIdx.x == 0) cells[0] = value + 1;  // expect: missing-sync
}

__global__ void endsALoop(int* cells, int* out) {
  int steps = 0, value;
  value = cells[0];
  while (steps * steps < value) ++steps;
  out[threadIdx.x] = steps;
  if (threadIdx.x == 0) cells[0] = value + 1;  // expect: missing-sync
}

__global__ void printedToo(int* cells) {
  int value;
  value = cells[0];
  if (threadIdx.x == 0) cells[0] = value + 1;  // expect: missing-sync
  printf("%d\n", value);
}

__global__ void votedOn(int* cells) {
  int value;
  value = cells[0];
  const int some = __syncthreads_or(value > threadIdx.x);
  if (threadIdx.x == 0) cells[1] = value + some;  // expect: missing-sync
  value = cells[1];
  const int any = __syncthreads_or(value > threadIdx.x);
  if (threadIdx.x == 0) cells[2] = value + any;
}

__global__ void reducedInALoop(unsigned* cells, unsigned* out, int n) {
  unsigned value, most = 0;
  value = cells[0];
  if (threadIdx.x == 0) cells[0] = value + 1;  // expect: missing-sync
  for (int i = 0; i < n; ++i) most += __any_sync(~0U, value > threadIdx.x + i);
  if (threadIdx.x == 0) *out = most;
}

__global__ void shuffledToTheLeader(int* cells) {
  int value;
  value = cells[threadIdx.x];
  const int next = __shfl_down_sync(~0U, value, 1);
  if (threadIdx.x == 0) cells[33] = value + next;  // expect: missing-sync
  if (threadIdx.x == 32) cells[100] = next;
}

__global__ void eachRowSetsItsSeed(float* rows, float* out, int n) {
  float* row = rows + threadIdx.y * 64;
  row[0] = 1;  // expect: benign-same-value
  float sum = 0;
  for (int i = 0; i < min(n, 64); ++i) sum += row[i];
  out[threadIdx.y * 32 + threadIdx.x] = sum;
}

__global__ void eachRowReadsTheNextSeed(float* rows, float* out, int n) {
  float* row = rows + threadIdx.y * 64;
  row[0] = 1;  // expect: missing-sync
  float sum = 0;
  for (int i = 0; i < min(n, 65); ++i) sum += row[i];
  out[threadIdx.y * 32 + threadIdx.x] = sum;
}

void run(int* cells, float* rows, float* out, int n) {
  shuffledToTheLeader<<<1, 64>>>(cells);
  eachRowSetsItsSeed<<<1, dim3(32, 4)>>>(rows, out, n);
  eachRowReadsTheNextSeed<<<1, dim3(32, 4)>>>(rows, out, n);
}
