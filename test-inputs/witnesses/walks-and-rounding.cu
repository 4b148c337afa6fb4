// Each kernel lacks a plain barrier, behind something that a run has to get through.
__device__ int id(int x, int d = 1) { return d ? id(x, d - 1) : x; }  // The prover gives up on it.

__global__ void list(float* out, const int* next) {
  __shared__ float lengths[128];
  const int t = id(threadIdx.x);
  float length = 0;
  for (int node = next[t]; node != -1; node = next[node]) length += 1;
  lengths[t] = length;  // expect: missing-sync
  out[t] = lengths[127 - t];
}

__global__ void rounded(float* out) {
  __shared__ float tile[128];
  const int t = id(threadIdx.x);
  tile[t] = out[t];  // expect: missing-sync
  out[t] = tile[lroundf(126.5f - t) & 127];
}

constexpr bool kTracks = false;

__global__ void folded(float* out, int* most) {
  __shared__ float tile[128];
  const int t = id(threadIdx.x);
  if (atomicMax(most, t) < 0 && kTracks) return;  // expect: tested
  tile[t] = out[t];                               // expect: missing-sync
  out[t] = tile[127 - t];
}

void run(float* out, int* numbers) {
  list<<<1, 128>>>(out, numbers);
  rounded<<<1, 128>>>(out);
  folded<<<1, 128>>>(out, numbers);
}
