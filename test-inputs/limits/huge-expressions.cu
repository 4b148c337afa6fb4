#include "repeat.cuh"

#define PLUS_LOAD() + in[__COUNTER__]
__global__ void longSum(int* out, const int* in) { out[threadIdx.x / 2 TIMES_4096(PLUS_LOAD)] += 1; }

#define OR_EQUAL() || threadIdx.x == __COUNTER__ % 4096
__global__ void longCondition(int* out) {
  if (false TIMES_4096(OR_EQUAL)) *out += 1;
}

#define CHOICE() n == __COUNTER__ ? __COUNTER__ % 7 :
__global__ void longChoice(int* out, int n) { out[TIMES_1024(CHOICE) 0] += 1; }

#define SCRAMBLE(x) ((x) * n + 1) % 1021
__global__ void deepParentheses(int* out, int n) { out[NESTED_64(SCRAMBLE, threadIdx.x / 2)] += 1; }

#define SQUARE() x = (x * x + n) % 1021;
__global__ void longChainOfSquares(int* out, int n) {
  int x = threadIdx.x / 2;
  TIMES_4096(SQUARE)
  out[x] += 1;
}

#define SHUFFLE() x = x % 2 == 0 ? x / 2 : (x ^ n) + 1;
__global__ void longChainOfChoices(int* out, int n) {
  int x = threadIdx.x / 2;
  TIMES_1024(SHUFFLE)
  out[x] += 1;
}

#define ADD_LOAD() x += in[__COUNTER__];
__global__ void longAccumulation(int* out, const int* in) {
  int x = threadIdx.x / 2;
  TIMES_4096(ADD_LOAD)
  out[x] += 1;
}
