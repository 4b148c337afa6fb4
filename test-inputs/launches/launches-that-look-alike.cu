// Each kernel's first launch is harmless. It must not stand in for the second.

__global__ void by_range(int* p, int n) {
  p[n > 300 ? 0 : threadIdx.x] += 1;  // expect: needs-atomic
}

void with_byte_and_int(int* p, unsigned char small, int any) {
  by_range<<<1, 64>>>(p, small);
  by_range<<<1, 64>>>(p, any);
}

__device__ void own(int* p) { p[threadIdx.x] += 1; }

__device__ void common(int* p) {
  p[0] += 1;  // expect: needs-atomic
}

__global__ void by_function(int* p, void (*update)(int*)) { update(p); }

__global__ void with_two_functions(int* p) {
  by_function<<<1, 64>>>(p, own);
  by_function<<<1, 64>>>(p, common);
}

__global__ void in_handler(int* p, bool all_in_one) {
  p[all_in_one ? 0 : threadIdx.x] += 1;  // expect: needs-atomic
}

void prepare();

void with_fallback(int* p) {
  try {
    prepare();
    in_handler<<<1, 64>>>(p, false);
  } catch (...) {
    in_handler<<<1, 64>>>(p, true);
  }
}
