// Two stores of constants under one test are harmless only if neither leads to the other.
__global__ void countToMany(int* state, const int* vertex) {
  const int v = vertex[blockIdx.x * 64 + threadIdx.x];
  if (state[v] == 0) {
    state[v] = 1;  // expect: needs-atomic
  } else {
    state[v] = 2;  // expect: needs-atomic
  }
}

__global__ void toggle(int* flag) {
  if (*flag == 0) {
    *flag = 1;  // expect: needs-atomic
  } else {
    *flag = 0;  // expect: needs-atomic
  }
}

__global__ void clamp(float* value) {
  const float old = *value;
  if (old > 1) {
    *value = 1;  // expect: benign-same-value note
  } else if (old < 0) {
    *value = 0;  // expect: benign-same-value note
  }
}
