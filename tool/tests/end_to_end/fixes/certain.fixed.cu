// Each racing update here has one certain fix. certain.fixed.cu is the result.
#include <cuda/atomic>

#define STEP 2

struct Totals { unsigned count; float sum; };
__device__ int launches;

__global__ void arithmetic(int* a, float* f, double* d, unsigned long long* wide, Totals* t) {
  const int v = threadIdx.x;
  atomicAdd(&a[0], v * STEP);
  atomicSub(&a[1], 1);
  atomicAdd(&a[2], 1);
  atomicAdd(&a[3], v);
  atomicAdd(d, v);
  atomicAdd(&f[0], -(v + 1.f));
  atomicAdd(wide, v);
  atomicAdd(&t->count, 1);
  if (v > 3) atomicAdd(&t->sum, 0.5f);
  atomicAdd(&launches, 1);
}

__global__ void bits(unsigned* words) {
  atomicOr(&words[0], 1u << threadIdx.x % 32);
  atomicAnd(&words[1], ~(1u << threadIdx.x % 32));
  atomicXor(&words[2], threadIdx.x);
}

__global__ void extremes(const int* x, int* best) {
  const int v = x[blockIdx.x * blockDim.x + threadIdx.x];
  atomicMax(&best[0], v);
  atomicMin(&best[1], v);
  {
    atomicMax(&best[2], v);  // This comment stays.
  }
  atomicMax(&best[3], v);
}

__global__ void ticket(int* next, int* out) { out[atomicAdd(next, 1)] = threadIdx.x; }

template <int N>
__global__ void histogram(const unsigned char* data, int* out) {
  __shared__ int bins[N];
  bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[data[threadIdx.x] % N], 1);
  __syncthreads();
  out[threadIdx.x] = bins[threadIdx.x];
}

__global__ void scopes(int* a) {
  atomicAdd(a, 1);
  cuda::atomic_ref<int, cuda::thread_scope_device>(a[1]).fetch_add(1);
  cuda::atomic_ref<int, cuda::thread_scope_device> third(a[2]);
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
