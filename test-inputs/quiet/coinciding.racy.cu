// Slots that the code lets coincide, and a structure that is filled as one array.
__global__ void oneSlotTwice(int a, int b, float* weights) {
  if (threadIdx.x == 0) weights[a] = 1;  // expect: word-width-safe
  if (threadIdx.x == 1) weights[b] = 2;  // expect: word-width-safe
}

__global__ void sameIfLeaf(int a, int b, float* weights) {
  if (threadIdx.x == 0) weights[a] = 1;  // expect: word-width-safe|undecided
  if (threadIdx.x == 1) weights[b] = 2;  // expect: word-width-safe|undecided
}

__global__ void slotAndNext(int a, int b, float* weights) {
  if (threadIdx.x == 0) weights[a] = 1;      // expect: word-width-safe
  if (threadIdx.x == 1) weights[b + 1] = 2;  // expect: word-width-safe
}

struct Sums {
  float parts[2];
  float total;
};

__global__ void filledWhole(const float* in, float* out, int n) {
  Sums sums{};
  ((float*)sums.parts)[n] = 0;
  for (int i = 0; i < n; ++i) ((float*)&sums)[i] = in[threadIdx.x];
  *out = sums.total;  // expect: word-width-safe
}

void run(int node, int parent, bool isLeaf, float* weights) {
  oneSlotTwice<<<1, 32>>>(node, node, weights);
  sameIfLeaf<<<1, 32>>>(node, isLeaf ? node : parent, weights);
}
