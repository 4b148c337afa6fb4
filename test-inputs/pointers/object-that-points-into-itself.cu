// A constructor keeps a pointer or a reference to a member of its own object.
struct Stack {
  int data[8];
  int* top;
  __device__ Stack() : data{}, top(data) {}
  __device__ void push(int v) { *top++ = v; }
};
__global__ void visit(int* seen) {
  Stack s;
  s.push(1);
  if (s.data[0]) seen[0] += 1;  // expect: needs-atomic
}
struct Cursor {
  int i;
  int& at;
  __device__ Cursor(int v) : i(v), at(i) {}
};
__global__ void halve(int* out) {
  Cursor c(threadIdx.x);
  c.at /= 2;
  out[c.i] = threadIdx.x;  // expect: word-width-safe
}
void run(int* out) {
  visit<<<1, 64>>>(out);
  halve<<<1, 64>>>(out);
}
