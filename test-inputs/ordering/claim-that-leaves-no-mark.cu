// A compare-and-swap that stores the value which it found leaves the slot free for the next thread.

__global__ void only_looks(int* owner, int* result) {
  if (atomicCAS(owner, 0, 0) == 0) *result += 1;  // expect: needs-atomic
}

__global__ void zero_is_an_id(int* owner, int* result) {
  if (atomicCAS(owner, 0, threadIdx.x) == 0) *result += 1;  // expect: needs-atomic
}

__global__ void ids_from_one(int* owner, int* result) {
  if (atomicCAS(owner, 0, threadIdx.x + 1) == 0) *result += 1;
}

void launch(int* owner, int* result) {
  only_looks<<<1, 64>>>(owner, result);
  zero_is_an_id<<<1, 64>>>(owner, result);
  ids_from_one<<<1, 64>>>(owner, result);
}
