// Whether an atomic is the mend depends on what each thread brings. Each racing line says which
// kind of fix it gets.
#include <cub/block/block_reduce.cuh>

#define ID (blockIdx.x * blockDim.x + threadIdx.x)
#ifndef REAL
#define REAL float
#endif
#ifdef WIDE
typedef long Count;
#else
typedef int Count;
#endif

struct Arguments { float* out; const float* in; };

__device__ float warpSum(float v) {
  for (int lanes = 16; lanes > 0; lanes /= 2) v += __shfl_down_sync(~0u, v, lanes);
  return v;
}
__device__ int next(int& k) { return k++; }

__global__ void sums(float* sum, const float* x, const int* key, Arguments a, float bias) {
  sum[0] += x[ID];                    // safe
  a.out[key[ID]] += sqrtf(a.in[ID]);  // safe
  const float v = warpSum(x[ID]);
  if (threadIdx.x % 32 == 0) sum[1] += v;  // safe
  sum[2] += v;                             // unsafe: each lane would add its partial sum.
  sum[8 + blockIdx.x] += bias;             // unsafe: the leader is missing.
}

__global__ void blockSums(float* sum, int* rounds, const float* x) {
  using Reduce = cub::BlockReduce<float, 128>;
  __shared__ Reduce::TempStorage storage;
  const float v = Reduce(storage).Sum(x[ID]);
  if (threadIdx.x == 0) sum[0] += v;  // safe
  sum[1] += v;                        // unsafe: the leader is missing.
  rounds[0]++;                        // unsafe: so it is here.
}

__global__ void histogram(int* bins, const unsigned char* x) {
  __shared__ int own[128];
  own[threadIdx.x] = 0;
  __syncthreads();
  own[x[ID] % 128]++;  // safe
  __syncthreads();
  bins[threadIdx.x] += own[threadIdx.x];  // safe
}

__global__ void offsets(float* a, float* b, float* c, const float* x) {
  a[threadIdx.x] += x[threadIdx.x];           // unsafe: the block's offset is missing.
  b[threadIdx.x] += x[ID];                    // unsafe: it may be missing here too.
  c[blockIdx.x * 64 + threadIdx.x] += x[ID];  // unsafe: the stride is not the block's.
}

__global__ void members(float* speed, const int* member, const float* force, float* work) {
  work[member[ID]] += force[ID] * force[member[ID]];  // unsafe: it reads the member too.
  speed[member[ID]] += force[member[ID]];  // unsafe: a list of members has no duplicates.
}

__global__ void builds(REAL* real, Count* count, int* bins, const int* x) {
  *real += x[ID];   // unsafe: a macro chooses the type.
  *count += x[ID];  // unsafe: an #if does.
  int k = 0;
  bins[k] += x[ID + next(k)];  // unsafe: the order of evaluation matters.
}

__global__ void locals(Arguments a, int* count, const int* x, bool isDry) {
  float scratch = 0;
  if (isDry) a.out = &scratch;
  a.out[0] += a.in[ID];  // none: it may be a local variable.
  int own = 0;
  int* target = count;
  const auto redirect = [&] { target = &own; };
  if (isDry) redirect();
  *target += x[ID];  // none: so may this.
}

namespace pairs {
namespace {
__device__ void atomicAdd(float2*, float2) {}
}  // namespace
__global__ void hidden(int* count, const int* x, int mode) {
  switch (mode) {
    case 1:*count += x[ID];  // safe
  }
}
}  // namespace pairs

void run(float* a, float* b, float* c, float* d, int* i, int* j, int* k, unsigned char* bytes, bool isDry) {
  sums<<<4, 128>>>(a, b, i, {c, d}, 2);
  blockSums<<<4, 128>>>(a, i, b);
  histogram<<<4, 128>>>(i, bytes);
  offsets<<<4, 128>>>(a, b, c, d);
  members<<<4, 128>>>(a, i, b, c);
  builds<<<4, 128>>>(a, i, j, k);
  locals<<<4, 128>>>({a, b}, i, j, isDry);
  pairs::hidden<<<4, 128>>>(i, j, 1);
}
