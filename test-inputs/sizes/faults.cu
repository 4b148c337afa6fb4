// Index faults that no sensible launch hides.
__global__ void wrong_extent(float* y, int rows, int cols) {
  const int c = blockIdx.x * blockDim.x + threadIdx.x;
  const int r = blockIdx.y * blockDim.y + threadIdx.y;
  if (r < rows && c < cols) y[r * rows + c] += 1.f;  // expect: needs-atomic
}
__global__ void one_too_far(float* y, int cols) {
  const int c = blockIdx.x * blockDim.x + threadIdx.x;
  if (c <= cols) y[blockIdx.y * cols + c] += 1.f;  // expect: needs-atomic
}
__global__ void wrong_plane(float* y, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && row < height) y[blockIdx.z * width * width + row * width + x] += 1.f;  // expect: needs-atomic
}
__global__ void rows_reversed_in_place(float* y, int pitch) {
  float* const row = y + blockIdx.x * pitch;
  row[threadIdx.x] = row[pitch - 1 - threadIdx.x];  // expect: missing-sync
}
__global__ void moved_in_place(float* y, int n, int shift) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i + shift] = y[i];  // expect: missing-sync
}
__global__ void stride_of_one_block(float* y, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x) y[i] += 1.f;  // expect: needs-atomic
}
__global__ void byte_index(float* y) {
  const unsigned char i = threadIdx.x;
  y[i] += 1.f;  // expect: needs-atomic
}

void run(float* y) { byte_index<<<1, 512>>>(y); }

// The place is found from a chain of quotients, and the row is loaded.
__global__ void scattered_rows(const int* rows, float* out, int n, int a, int b, int c, int pitch) {
  const int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (id * 32 >= n) return;
  const int row = rows[id * 32 / a % b + id * 32 / a / b % c * b];
  out[row * pitch + id * 32 % a / 32] = id;  // expect: word-width-safe note
}
void scatter(int* rows, float* out, int a, int b, int c, int d, int pitch) {
  const int n = a * b * c * d;
  if (a % 32 == 0) scattered_rows<<<(n / 32 + 255) / 256, 256>>>(rows, out, n, a, b, c, pitch);
}
