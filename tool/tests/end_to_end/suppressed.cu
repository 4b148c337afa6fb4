// Only the lines that say so are reported, by the command line and by clang-tidy alike.
__global__ void k(int* a) {
  a[0]++;  // NOLINT(cuda-race-*)
  a[1]++;  // NOLINT(cuda-race-needs-atomic): an estimate will do
  a[2]++;  // NOLINT(cuda-race-missing-sync) reported
  a[3]++;  // NOLINT() reported
  a[4]++;  // NOLINT(needs-atomic) reported
  a[5]++;  // NOLINT( misc-*, cuda-race-*, -cuda-race-needs-atomic )
  // NOLINTNEXTLINE(cuda-race-*atomic)
  a[6]++;
  a[7]++;  // reported
  // NOLINTBEGIN(cuda-race-*)
  a[8]++;
  // NOLINTBEGIN(misc-*)
  a[9]++;
  // NOLINTEND(misc-*)
  // NOLINTEND(cuda-race-*)
  a[10]++;  // reported
}
void run(int* a) { k<<<4, 64>>>(a); }
