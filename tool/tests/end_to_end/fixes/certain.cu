// Each racing update here has one certain fix. certain.fixed.cu is the result.
#include <cuda/atomic>

#define STEP 2

struct Totals { unsigned count; float sum; };
__device__ int launches;

__global__ void arithmetic(int* a, float* f, double* d, unsigned long long* wide, Totals* t) {
  const int v = threadIdx.x;
  a[0] += v * STEP;
  a[1]--;
  ++a[2];
  a[3] = a[3] + v;
  *d += v;
  f[0] -= v + 1.f;
  *wide += v;
  t->count++;
  if (v > 3) t->sum += 0.5f;
  ++launches;
}

__global__ void bits(unsigned* words) {
  words[0] |= 1u << threadIdx.x % 32;
  words[1] &= ~(1u << threadIdx.x % 32);
  words[2] ^= threadIdx.x;
}

__global__ void extremes(const int* x, int* best) {
  const int v = x[blockIdx.x * blockDim.x + threadIdx.x];
  if (v > best[0]) best[0] = v;
  if (best[1] > v) {
    best[1] = v;
  }
  if (v >= best[2]) {
    best[2] = v;  // This comment stays.
  }
  best[3] = max(best[3], v);
}

__global__ void ticket(int* next, int* out) { out[(*next)++] = threadIdx.x; }

template <int N>
__global__ void histogram(const unsigned char* data, int* out) {
  __shared__ int bins[N];
  bins[threadIdx.x] = 0;
  __syncthreads();
  bins[data[threadIdx.x] % N] += 1;
  __syncthreads();
  out[threadIdx.x] = bins[threadIdx.x];
}

__global__ void scopes(int* a) {
  atomicAdd_block(a, 1);
  cuda::atomic_ref<int, cuda::thread_scope_block>(a[1]).fetch_add(1);
  cuda::atomic_ref<int, cuda::thread_scope_block> third(a[2]);
  third.fetch_add(1);
}

void run(int* a, int* b, float* f, double* d, unsigned long long* wide, Totals* t, unsigned* words,
         const unsigned char* data) {
  arithmetic<<<4, 64>>>(a, f, d, wide, t);
  bits<<<4, 64>>>(words);
  extremes<<<4, 64>>>(a, b);
  ticket<<<4, 64>>>(a, b);
  histogram<64><<<1, 64>>>(data, a);
  scopes<<<4, 64>>>(a);
}
