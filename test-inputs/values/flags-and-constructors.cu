// Stores that only a combination of flags, or only the elements of an array, lead to.

enum Extra { kCount = 1, kEverywhere = 2 };

__global__ void combined(int* p, Extra extra) {
  if (extra == (kCount | kEverywhere)) p[0] += 1;  // expect: needs-atomic
}

__device__ int made;

struct Counted {
  __device__ Counted() {
    made += 1;  // expect: needs-atomic
  }
};

__global__ void in_array() { Counted pair[2]; }

void launch(int* p, Extra extra) {
  combined<<<1, 64>>>(p, extra);
  in_array<<<1, 64>>>();
}
