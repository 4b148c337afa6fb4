// Suffix sums cross a threshold once, so one thread stores.
__global__ void pick(const unsigned* counts, unsigned k, unsigned* out) {
  __shared__ unsigned suffix[256], left;
  const unsigned t = threadIdx.x;
  suffix[t] = counts[t];
  __syncthreads();
  for (unsigned step = 1; step < 256; step *= 2) {
    const unsigned sum = suffix[t] + (t + step < 256 ? suffix[t + step] : 0);
    __syncthreads();
    suffix[t] = sum;
    __syncthreads();
  }
  if (t == 0) left = k;
  __syncthreads();
  const unsigned wanted = left;
  __syncthreads();
  const unsigned above = t + 1 < 256 ? suffix[t + 1] : 0;
  if (suffix[t] >= wanted && above < wanted) left = wanted - above;  // expect: needs-atomic note
  __syncthreads();
  out[t] = left;
}
void run(const unsigned* counts, unsigned k, unsigned* out) { pick<<<1, 256>>>(counts, k, out); }

__global__ void countsCrossings(const int* signal, int level, int* crossings) {
  const int t = threadIdx.x;
  if (signal[t] >= level && signal[t + 1] < level) ++*crossings;  // expect: needs-atomic
}

__global__ void descends(const int* keys, const int* children, int key, int* node) {
  const int t = threadIdx.x;
  if (keys[t] <= key && key < keys[t + 1]) *node = children[*node * 256 + t];  // expect: needs-atomic note
}

__global__ void descendsWithOneTest(const int* keys, const int* children, int key, int* node) {
  const int t = threadIdx.x;
  if (keys[t] <= key) *node = children[*node * 256 + t];  // expect: needs-atomic
}
