// Each line that gives a reason races, and gets no fix.
#define BUMP(x) x += 1
#define ONCE(code) code

struct Flags { unsigned low : 4, high : 4; };
struct __attribute__((packed)) Packed { char tag; int count; };

__device__ void helper(int& n) {
  n++;
}

__global__ void types(short* s, unsigned long* size, volatile int* v, Flags* flags, Packed* p,
                      int* a, float* f) {
  *s += 1;          // No fix: there is no 16-bit atomicAdd.
  *size += 1;       // No fix: there is none for unsigned long.
  *v += 1;          // No fix: atomics take no volatile pointer.
  flags->low += 1;  // No fix: a bit-field has no address.
  p->count += 1;    // No fix: the field is not aligned.
  a[0] += 0.5f;     // No fix: the sum is rounded, not the operand.
  a[1] *= 3;        // No fix: there is no atomicMul.
  f[0] += 0.1;      // No fix: the sum is taken in double.
  if (f[8] + threadIdx.x > f[1]) f[1] = f[8] + threadIdx.x;  // No fix: no atomicMax for float.
  if (threadIdx.x > a[2]) a[2] = threadIdx.x;                // No fix: compared as unsigned.
}

__global__ void contexts(int* a, int* out) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  BUMP(a[0]);                  // No fix: a macro.
  ONCE(a[1] += 1);             // No fix: a macro may quote or repeat its argument.
  out[t] = ++a[2];             // No fix: the new value is used.
  a[3] += a[3] / 2;            // No fix: the operand reads the target.
  if (a[4] < 100) a[4] += t;   // No fix: the check would stay outside the atomic.
  a[5] /* rough */ += 1;       // No fix: a comment would be lost.
  helper(a[6]);                // No fix: another caller may pass a local variable.
}

template <typename T>
__global__ void generic(T* total) {
  *total += 1;  // No fix: T may have no atomic.
}

void run(short* s, unsigned long* size, int* a, int* b, Flags* flags, Packed* p, float* f) {
  types<<<4, 64>>>(s, size, b, flags, p, a, f);
  contexts<<<4, 64>>>(a, b);
  generic<<<4, 64>>>(a);
}
