// Slots that atomics hand out. Each store has to be proved.
__global__ void reserved_by_the_block(const int* x, int* total, int* kept) {
  __shared__ int count, base;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  const int v = x[blockIdx.x * blockDim.x + threadIdx.x];
  __shared__ int staged[128];
  if (v > 0) staged[atomicAdd(&count, 1)] = v;
  __syncthreads();
  if (threadIdx.x == 0) base = atomicAdd(total, count);
  __syncthreads();
  if (threadIdx.x < count) kept[base + threadIdx.x] = staged[threadIdx.x];
}
__global__ void reserved_by_the_warp(const int* x, int* total, int* kept) {
  const int lane = threadIdx.x % 32;
  int base = 0;
  if (lane == 0) base = atomicAdd(total, 32);
  kept[__shfl_sync(~0U, base, 0) + lane] = x[threadIdx.x];
}
__global__ void run_of_own_length(const int* lengths, int* total, int* kept) {
  const int length = lengths[blockIdx.x * blockDim.x + threadIdx.x];
  const int base = atomicAdd(total, length);
  for (int k = 0; k < length; ++k) kept[base + k] = threadIdx.x;
}
__global__ void bucket_with_room(const int* keys, int* counts, int* kept) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int slot = atomicAdd(&counts[keys[i]], 1);
  if (slot < 16) kept[keys[i] * 16 + slot] = i;
}
__global__ void open_addressing(const unsigned* keys, unsigned* table, int* values) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (unsigned slot = keys[i] % 1024;; slot = (slot + 1) % 1024) {
    if (atomicCAS(&table[slot], ~0U, keys[i]) == ~0U) {
      values[slot] = i;
      return;
    }
  }
}
__global__ void visited_first(const int* next, int* visited, int* parent) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (atomicExch(&visited[next[i]], 1) == 0) parent[next[i]] = i;
}

void run(const int* x, int* a, int* b, const unsigned* keys, unsigned* table) {
  reserved_by_the_block<<<8, 128>>>(x, a, b);
  reserved_by_the_warp<<<8, 128>>>(x, a, b);
  run_of_own_length<<<8, 128>>>(x, a, b);
  bucket_with_room<<<8, 128>>>(x, a, b);
  open_addressing<<<8, 128>>>(keys, table, a);
  visited_first<<<8, 128>>>(x, a, b);
}
