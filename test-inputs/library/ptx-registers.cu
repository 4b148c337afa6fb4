__global__ void id_by_conversion(int* out) {
  unsigned id;
  asm("cvt.u32.u16 %0, %%tid.x;" : "=r"(id));
  out[id] += 1;
}

__device__ void store_if(bool wanted, int* place, int value) {
  asm volatile("{ .reg .pred p; setp.ne.b32 p, %0, 0; @p st.global.u32 [%1], %2; }"
               :
               : "r"((int)wanted), "l"(place), "r"(value));
}

__global__ void one_passes(int* out) { store_if(threadIdx.x == 3, out, threadIdx.x); }

void launch(int* out) {
  id_by_conversion<<<1, 64>>>(out);
  one_passes<<<1, 64>>>(out);
}
