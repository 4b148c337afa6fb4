// A thread counts through a virtual method of an object that a recursion picks.
struct Counter {
  __device__ virtual void add(int* counts, int at) = 0;
};

struct Plain : Counter {
  __device__ void add(int* counts, int at) override {
    counts[at] += 1;
  }
};

__device__ Counter* pick(Counter* a, Counter* b, int n) { return n < 1 ? a : pick(b, a, n - 1); }

__global__ void count(int* counts, int turns) {
  Plain a, b;
  pick(&a, &b, turns % 4)->add(counts, threadIdx.x);
}

void run(int* counts, int turns) { count<<<1, 64>>>(counts, turns); }
