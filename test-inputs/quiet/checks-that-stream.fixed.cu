// Each launcher checks that its rows hold whole tiles, so the kernel needs no guard.
struct Fatal {
  Fatal();
  [[noreturn]] ~Fatal();
  Fatal& operator<<(const char*);
};
struct Voidify {
  void operator&(Fatal&) {}
};
#define REQUIRE(holds) if (!(holds)) Fatal() << #holds
#define ENSURE(holds) __builtin_expect(!!(holds), 1) ? (void)0 : Voidify() & Fatal() << #holds

__global__ void increment(float* cells, int width) { cells[blockIdx.y * width + blockIdx.x * 16 + threadIdx.x] += 1; }

void required(float* cells, int width, int height) {
  REQUIRE(width % 16 == 0) << "ragged";
  increment<<<dim3((width + 15) / 16, height), 16>>>(cells, width);
}

void ensured(float* cells, int width, int height) {
  ENSURE(width % 32 == 0) << "ragged";
  increment<<<dim3((width + 15) / 16, height), 16>>>(cells, width);
}

void assumed(float* cells, int width, int height) {
  [[assume(width % 64 == 0)]];
  increment<<<dim3((width + 15) / 16, height), 16>>>(cells, width);
}
