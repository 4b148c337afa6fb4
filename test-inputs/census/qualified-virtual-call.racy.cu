// A qualified call runs the base's method, whatever the object is.
struct Base {
  __device__ virtual void put(int* out) { out[0] += 1; }  // expect: needs-atomic
};
struct Derived final : Base {
  __device__ void put(int* out) override { out[threadIdx.x] = 1; }
  __device__ void putShared(int* out) { Base::put(out); }
};
__global__ void kernel(int* out) {
  Derived d;
  d.putShared(out);
}
void run(int* out) { kernel<<<1, 64>>>(out); }
