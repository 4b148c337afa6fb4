struct Point {
  float x, y, angle, pad;
  float data[128];
};

// A block has as many threads as its record has room for behind the other members.
__global__ void describe(Point* points) {
  const int i = threadIdx.y * 16 + threadIdx.x;
  float* data = points[blockIdx.x].data;
  data[i] = points[blockIdx.x].angle + i;
}

// The counter starts at the end of the list, so new entries lie behind those that are worked on.
__global__ void split(Point* list, int n, int* count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n || list[i].y < 0) return;
  list[atomicAdd(count, 1)].x = list[i].x;  // expect: missing-sync note
}

void run(Point* list, int n, int* count) {
  cudaMemcpy(count, &n, sizeof n, cudaMemcpyHostToDevice);
  split<<<(n + 127) / 128, 128>>>(list, n, count);
}

// The capacity of a cache bounds no index, and is no less than what is stored.
__global__ void remember(const float* in, float* cache, int dim, int heads, int tokens, int capacity) {
  const int x = blockIdx.x * 32 + threadIdx.x;
  const int token = blockIdx.y;
  const int head = blockIdx.z;
  if (x < dim && token < tokens && head < heads)
    cache[(head * capacity + token) * dim + x] = in[(token * heads + head) * dim + x];
}
