// A third warp runs into the next row.
__global__ void gather(float* out, int rows, int heads) {
  const int t = threadIdx.y * 32 + threadIdx.x;
  const int batch = blockIdx.z / heads;
  const int head = blockIdx.z - batch * heads;
  for (int j = 0; j < 2; ++j) {
    const int row = 2 * blockIdx.x + j;
    if (row >= rows) break;
    if (t < 96) out[(((batch * rows + row) * heads + head) * gridDim.y + blockIdx.y) * 64 + t] = j;  // expect: word-width-safe
  }
}

void run(float* out, int rows, int heads, int parts, int batches) {
  gather<<<dim3((rows + 1) / 2, parts, heads * batches), dim3(32, 4)>>>(out, rows, heads);
}
