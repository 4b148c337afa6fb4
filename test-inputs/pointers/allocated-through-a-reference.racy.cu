// The pointer is null only until a function out of sight sets it.
void deviceAlloc(int*& p, int n);  // In another file. Calls cudaMalloc(&p, ...).
__global__ void count(int* total) {
  total[0] += 1;  // expect: needs-atomic
}
int main() {
  int* total = nullptr;
  deviceAlloc(total, 1);
  count<<<1, 64>>>(total);
}
