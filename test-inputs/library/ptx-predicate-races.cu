__global__ void two_pass(int* out) {
  asm volatile("{ .reg .pred p; setp.ge.u32 p, %0, 2; @!p st.u32 [%1], %0; }" ::"r"(threadIdx.x), "l"(out));  // expect: word-width-safe
}
