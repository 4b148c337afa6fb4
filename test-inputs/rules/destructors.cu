// Each kernel has a type of its own, so that each has a line for its finding.
struct OnReturn {
  int* total;
  __device__ ~OnReturn() { *total += threadIdx.x; }  // expect: needs-atomic
};
__global__ void destroysOnReturn(int* total) {
  OnReturn tally{total};
  return;
}

struct OnBreak {
  int* total;
  __device__ ~OnBreak() { *total += threadIdx.x; }  // expect: needs-atomic
};
__global__ void destroysOnBreak(int* total) {
  while (true) {
    OnBreak tally{total};
    break;
  }
}

struct Temporary {
  int* total;
  __device__ ~Temporary() { *total += threadIdx.x; }  // expect: needs-atomic
};
__global__ void destroysTemporary(int* total) {
  Temporary{total};
}

struct Member {
  int* total;
  __device__ ~Member() { *total += threadIdx.x; }  // expect: needs-atomic
};
__global__ void destroysMember(int* total) {
  struct {
    Member tally;
  } holder{{total}};
}

struct Element {
  int* total;
  __device__ ~Element() { *total += threadIdx.x; }  // expect: needs-atomic
};
__global__ void destroysElement(int* total) {
  Element tallies[2] = {{total}, {total + 1}};
}

struct Base {
  int* total;
  __device__ Base(int* total) : total(total) {}
  __device__ ~Base() { *total += threadIdx.x; }  // expect: needs-atomic
};
struct Heir : Base {
  using Base::Base;
};
__global__ void destroysBase(int* total) { Heir heir(total); }
