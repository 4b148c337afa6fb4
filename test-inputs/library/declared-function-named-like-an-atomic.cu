// Its name only starts like that of an atomic.
__device__ void atomicMaxWithIndex(float* best, float value, int* where,
                                   int index);  // In another unit.
__global__ void argmax(float* best, int* where) {
  atomicMaxWithIndex(best, threadIdx.x, where, threadIdx.x);  // expect: undecided
  where[threadIdx.x] = 0;                                     // expect: undecided
}
void run(float* best, int* where) { argmax<<<1, 64>>>(best, where); }
