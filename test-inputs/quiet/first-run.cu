// `rank` counts the runs from 1, so only the first run has the slot that its leader fills.
__global__ void startsOfRuns(const int* rank, int* starts, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  if (i == 0) {
    starts[0] = 0;  // expect: word-width-safe note
  } else if (rank[i] != rank[i - 1]) {
    starts[rank[i] - 1] = i;  // expect: word-width-safe note
  }
}

// Nothing suggests that these slots avoid the leader's.
__global__ void lastOfEachKey(const int* key, int* last, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  if (i == 0) {
    last[0] = 0;  // expect: word-width-safe
  } else {
    last[key[i]] = i;  // expect: word-width-safe
  }
}
