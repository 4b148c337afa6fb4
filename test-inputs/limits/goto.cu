// The first round alone would be free of races.
__global__ void backward(int* out) {
  int i = threadIdx.x;
again:
  out[i] += 1;
  if (++i < 100) goto again;
}

__global__ void backwardOutOfLoop(int* out, int n) {
  int shift = 0;
again:
  for (int i = 0; i < n; ++i) {
    out[threadIdx.x + shift] += 1;
    if (shift++ == 0) goto again;
  }
}

__global__ void intoBranch(int* out) {
  if (threadIdx.x == 1) goto inside;
  if (threadIdx.x == 0) {
  inside:
    *out += 1;
  }
}

__global__ void caseInsideLoop(int* out) {
  int rounds = threadIdx.x == 0 ? 2 : 1;
  switch (threadIdx.x) {
    case 0:
      do {
        --rounds;
        case 1:
          *out += 1;
      } while (rounds > 1);
  }
}
