// A read is excused only where its value goes nowhere, or reaches the store through a shuffle.
#include <cstdio>

__global__ void unusedThroughTwo(int* cells, int* out) {
  const int old = cells[0];
  const int next = old + 1;
  if (threadIdx.x == 0) {
    *out = next;
    cells[0] = 7;  // expect: missing-sync note
  }
}

__global__ void usedByAnother(int* cells, int* out) {
  const int old = cells[0];
  if (threadIdx.x == 0) cells[0] = 7;  // expect: missing-sync
  if (threadIdx.x == 5) *out = old;
}

__global__ void onlyPrinted(int* cells) {
  const int old = cells[0];
  if (threadIdx.x == 0) cells[0] = 7;  // expect: missing-sync
  printf("%d\n", old);
}

__global__ void usedByCapture(int* cells, int* out) {
  const int old = cells[0];
  const auto keep = [&] { out[threadIdx.x] = old; };
  if (threadIdx.x == 0) cells[0] = 7;  // expect: missing-sync
  keep();
}

__global__ void usedInALoop(int* cells, int* out) {
  const int old = cells[0];
  if (threadIdx.x == 0) cells[0] = 7;  // expect: missing-sync
  for (int i = 0; i < threadIdx.x; ++i) out[threadIdx.x] += old;
}

__global__ void secondHalfOfASum(const float* in, float* out) {
  __shared__ float parts[32];
  if (threadIdx.x < 32) parts[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < 32) {
    float sum = parts[threadIdx.x];
    for (int gap = 16; gap > 0; gap /= 2) sum += __shfl_down_sync(~0U, sum, gap);
    if (threadIdx.x == 0) parts[1] = sum;  // expect: missing-sync note
  }
  __syncthreads();
  out[threadIdx.x] = parts[1];
}

__global__ void everyWarpSums(float* parts, float* out) {
  float sum = parts[threadIdx.x % 32];
  for (int gap = 16; gap > 0; gap /= 2) sum += __shfl_xor_sync(~0U, sum, gap);
  if (threadIdx.x == 0) parts[1] = sum;  // expect: missing-sync
  out[threadIdx.x] = sum;
}

__global__ void shuffleBeside(float* cells, float* out) {
  const float next = cells[threadIdx.x + 1];
  out[threadIdx.x] = next;
  cells[threadIdx.x] = __shfl_xor_sync(~0U, out[threadIdx.x + 32], 1);  // expect: missing-sync
}

__global__ void readsBackOwnValue(float* slot, float* out) {
  *slot = threadIdx.x;  // expect: missing-sync
  out[threadIdx.x] = *slot;
}

__global__ void readsBeforeItStores(float* slot, float* out) {
  out[threadIdx.x] = *slot;
  *slot = 1;  // expect: missing-sync
}

void run(int* cells, float* parts, float* out) {
  usedByAnother<<<1, 64>>>(cells, cells + 64);
  secondHalfOfASum<<<1, 64>>>(parts, out);
  everyWarpSums<<<1, 64>>>(parts, out);
  shuffleBeside<<<1, 32>>>(parts, out);
}

__global__ void clampedForOne(int* cells, int* out) {
  const int old = max(cells[0], 1);
  if (threadIdx.x == 0) cells[0] = *out = old;  // expect: missing-sync note
}

__global__ void readsBackAmongOthers(volatile float* gains, int last, float* out) {
  gains[last] = 0.5f;  // expect: benign-same-value
  for (int i = 0; i <= last; ++i) out[threadIdx.x] += gains[i];
}

__global__ void readsAnotherBlocksSlot(float* slots, float* out) {
  slots[blockIdx.x] = 0.5f;  // expect: missing-sync
  out[blockIdx.x * blockDim.x + threadIdx.x] = slots[0];
}

struct Body {
  float place, mass, force;
};

__global__ void copiesWholeBodies(Body* bodies, int n) {
  float force = 0;
  for (int j = 0; j < n; ++j) {
    const Body other = bodies[j];
    force += other.mass / other.place;
  }
  bodies[threadIdx.x].force = force;  // expect: missing-sync note
}

__global__ void usesTheMember(Body* bodies, int n) {
  float force = 0;
  for (int j = 0; j < n; ++j) {
    const Body other = bodies[j];
    force += other.place * other.force;
  }
  bodies[threadIdx.x].force = force;  // expect: missing-sync
}

__global__ void subscriptsTheMembers(Body* bodies, int axis) {
  const Body other = bodies[threadIdx.x ^ 1];
  bodies[threadIdx.x].force = (&other.place)[axis];  // expect: missing-sync
}

__global__ void passesTheCopyOn(Body* bodies, Body* out) {
  const Body other = bodies[threadIdx.x ^ 1];
  bodies[threadIdx.x].force = other.mass;  // expect: missing-sync
  out[threadIdx.x] = other;
}
