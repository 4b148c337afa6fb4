// An update through a list is a note if it takes only uniform arguments and the member's own data.
#include <curand_kernel.h>

__global__ void byMass(const int* members, const float* mass, float kick, float3* speed) {
  const int m = members[blockIdx.x * blockDim.x + threadIdx.x];
  speed[m].x += kick / mass[m];  // expect: needs-atomic note
  speed[m].y += kick / mass[m];  // One finding for the table.
}

__global__ void damp(const int* members, float* speed) {
  speed[members[threadIdx.x]] *= 0.5f;  // expect: needs-atomic note
}

__global__ void rows(const int* members, const float* step, int width, float* table) {
  for (int c = threadIdx.x; c < width; c += blockDim.x)
    table[members[blockIdx.x] * width + c] += step[c];  // expect: needs-atomic note
}

__global__ void byConstant(const int* members, int amount, int* score) {
  score[members[threadIdx.x]] += amount;  // expect: needs-atomic note
}
void run(const int* members, int* score) { byConstant<<<1, 64>>>(members, 1, score); }

__global__ void shake(const int* members, curandState* states, float heat, float* speed) {
  speed[members[threadIdx.x]] += heat * curand_normal(&states[threadIdx.x]);  // expect: needs-atomic note
}

__global__ void counts(const int* keys, int* bins, float* shares, short* small) {
  ++bins[keys[threadIdx.x]];          // expect: needs-atomic
  __syncthreads();
  shares[keys[threadIdx.x]] += 0.25;  // expect: needs-atomic
  __syncthreads();
  small[keys[threadIdx.x]] -= 2;      // expect: needs-atomic
}

__global__ void sums(const int* keys, const float* values, float scale, float* totals) {
  totals[keys[threadIdx.x]] += scale * values[threadIdx.x];  // expect: needs-atomic
}

__global__ void twoToAnEntry(const int* members, float amount, float* speed) {
  speed[members[threadIdx.x / 2]] += amount;  // expect: needs-atomic
}

__global__ void binned(const float* x, float weight, float* bins) {
  bins[(int)(x[threadIdx.x] * 10)] += weight;  // expect: needs-atomic
}

__global__ void bits(const int* members, unsigned mask, unsigned* flags) {
  flags[members[threadIdx.x]] |= mask;  // expect: sub-word-hazard
}

__global__ void claims(const int* members, int budget, int* spent, int* winners) {
  const int m = members[threadIdx.x];
  if (spent[m] < budget) {
    spent[m] += budget;  // expect: needs-atomic
    winners[threadIdx.x] = m;
  }
}

__global__ void shifted(const int* shifts, const float* x, float a, float* y) {
  y[threadIdx.x + shifts[threadIdx.x]] += a * x[threadIdx.x];  // expect: needs-atomic
}

__global__ void byProduct(const int* members, float force, float step, float* speed) {
  const float kick = force * step;
  speed[members[threadIdx.x]] += kick;  // expect: needs-atomic note
}
void push(const int* members, float* speed) { byProduct<<<1, 64>>>(members, 1, 2, speed); }
