// The prover cannot follow `slotOf`, so each of these is run as a slice first. Each race has an
// access, or a value behind its address, that a slice could be misled into leaving out.
__device__ __forceinline__ int slotOf(int rounds) {
  int slot = threadIdx.x;
  for (int i = 0; i < rounds; ++i) slot = (5 * slot + 1) % 64;
  return slot;
}

__device__ __forceinline__ float busy(const float* in) {
  float sum = 0;
  for (int i = 0; i < 8; ++i) sum += sqrtf(in[i] * in[i + threadIdx.x] + 1) * expf(in[2 * i]);
  return sum;
}

struct Pair {
  float* to;
  const float* from;
  int shift;
};

__global__ void throughTable(float* a, float* b, const float* in, int rounds) {
  const float* sources[2] = {in, in};
  sources[rounds % 2] = a;
  b[threadIdx.x] = sources[rounds % 2][63 - threadIdx.x];
  a[slotOf(rounds)] = busy(in);  // expect: missing-sync|undecided
}

__global__ void throughAlias(float* a, const float* next, float* b, const float* in, int rounds) {
  b[threadIdx.x] = next[slotOf(rounds)];
  a[slotOf(rounds)] = busy(in);  // expect: missing-sync
}

__global__ void throughMember(Pair pair, float* b, const float* in, int rounds) {
  b[threadIdx.x] = __ldg(pair.from + slotOf(rounds));
  pair.to[slotOf(rounds)] = busy(in);  // expect: missing-sync
}

__global__ void throughInteger(float* a, float* b, const float* in, int rounds) {
  const auto next = reinterpret_cast<unsigned long long>(a) + 4;
  b[threadIdx.x] = *reinterpret_cast<const float*>(next + 4 * slotOf(rounds));
  a[slotOf(rounds)] = busy(in);  // expect: missing-sync
}

__global__ void throughPtx(float* b, const float* in, int rounds) {
  __shared__ float tile[65];
  tile[slotOf(rounds)] = busy(in);  // expect: missing-sync
  const auto next = static_cast<unsigned>(__cvta_generic_to_shared(tile + slotOf(rounds) + 1));
  asm volatile("ld.shared.f32 %0, [%1];" : "=f"(b[threadIdx.x]) : "r"(next));
}

__global__ void shiftThroughCopies(Pair pair, const float* in, int rounds) {
  Pair copies[2];
  pair.shift += 1;
  for (int i = 0; i < 2; ++i) memcpy(&copies[i], &pair, sizeof pair);
  const Pair& chosen = copies[rounds % 2];
  chosen.to[slotOf(rounds) >> chosen.shift] = busy(in);  // expect: word-width-safe
}

__global__ void indexThroughFloats(float* a, const float* in, int rounds) {
  __shared__ float halves[64];
  halves[threadIdx.x] = 0.5F * slotOf(rounds);
  __syncthreads();
  a[static_cast<int>(halves[63 - threadIdx.x])] = busy(in);  // expect: word-width-safe
}

void run(float* a, float* b, const float* in, int rounds) {
  throughTable<<<1, 64>>>(a, b, in, rounds);
  throughAlias<<<1, 64>>>(a, a + 1, b, in, rounds);
  throughMember<<<1, 64>>>({a, a + 1, 0}, b, in, rounds);
  throughInteger<<<1, 64>>>(a, b, in, rounds);
  throughPtx<<<1, 64>>>(b, in, rounds);
  shiftThroughCopies<<<1, 64>>>({a, in, 0}, in, rounds);
  indexThroughFloats<<<1, 64>>>(a, in, rounds);
}
