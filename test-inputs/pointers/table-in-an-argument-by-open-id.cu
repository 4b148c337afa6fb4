// The block's height is not shown, but a row beyond the table would be out of bounds.
struct Planes {
  float* of[3];
};

__global__ void fill(Planes planes) { planes.of[threadIdx.y][threadIdx.x] = threadIdx.y; }

void run(float* x, float* y, float* z, int dimensions) {
  fill<<<1, dim3(16, dimensions)>>>({{x, y, z}});
}
