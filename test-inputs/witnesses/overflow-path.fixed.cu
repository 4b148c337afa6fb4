// Keys of one bucket go to a list. Only when that overflows are they counted in rounds.
__global__ void countCrowdedBucket(const float* keys, int n, int* out) {
  __shared__ int list[2048];
  __shared__ int counts[128];
  __shared__ int length, isFull, chosen;
  if (threadIdx.x == 0) length = isFull = chosen = 0;
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += 128) {
    if (keys[i] != keys[0]) continue;
    const int slot = atomicAdd(&length, 1);
    if (slot < 2048) list[slot] = i;
    else atomicOr(&isFull, 1);
  }
  __syncthreads();
  int total = 0;
  for (int round = 0; isFull && round < 3; ++round) {
    counts[threadIdx.x] = round;
    __syncthreads();
    if (threadIdx.x == 5) chosen = counts[6] + __float_as_int(keys[round]) % 2;
    __syncthreads();
    total += counts[chosen + 1];
    __syncthreads();
  }
  out[threadIdx.x] = total + list[0];
}

void run(const float* keys, int n, int* out) { countCrowdedBucket<<<1, 128>>>(keys, n, out); }
