// A jump into a branch, and members that a list leaves to their own initialisers.
__global__ void intoBranch(int* o, const int* in) {
  if (threadIdx.x > 0) goto handle;
  if (in[0]) {
  handle:
    o[threadIdx.x + 1] = 1;
  }
  o[0] += 1;  // expect: needs-atomic
}
struct Config {
  int rounds = 1;
};
__global__ void filler(int* o) {
  Config c[2] = {};
  for (int k = 0; k < c[1].rounds; ++k) o[k] += 1;  // expect: needs-atomic
}
struct Halves {
  int whole;
  int half = whole / 2;
};
struct Owner {
  int x, y;
  __device__ void run(int* o) {
    Halves h{0};
    o[h.half] = x;  // expect: word-width-safe
  }
};
__global__ void defaultMember(int* o) {
  Owner w{2 * (int)threadIdx.x, 0};
  w.run(o);
}
void run(int* o, int* in) {
  intoBranch<<<1, 64>>>(o, in);
  filler<<<1, 64>>>(o);
  defaultMember<<<1, 64>>>(o);
}
