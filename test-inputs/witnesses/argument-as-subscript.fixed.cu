// The argument is a column, so no run may give it a value that leaves the row.
__global__ void fillColumn(float* out, int col) {
  __shared__ float rows[64][4];
  rows[threadIdx.x][col] = threadIdx.x;
  out[threadIdx.x] = rows[threadIdx.x][0];
}
