// Each key goes to its rank, and is read back with no barrier between. Sorted keys would hide that.
__global__ void sortKeys(int* keys) {
  __shared__ int tile[64];
  const int t = threadIdx.x;
  const int key = tile[t] = keys[t];
  __syncthreads();
  int rank = 0;
  for (int i = 0; i < 64; ++i) rank += tile[i] < key || (tile[i] == key && i < t);
  __syncthreads();
  tile[rank] = key;  // expect: missing-sync
  keys[t] = tile[t];
}

void run(int* keys) { sortKeys<<<1, 64>>>(keys); }
