// Each thread has a pixel of its own.

__global__ void brighten(cudaSurfaceObject_t image) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float pixel;
  surf2Dread(&pixel, image, x * sizeof(float), y);
  surf2Dwrite(pixel + 1, image, x * sizeof(float), y);
}

__global__ void copy_layer(cudaSurfaceObject_t from, cudaSurfaceObject_t to) {
  const int x = threadIdx.x, y = blockIdx.x, layer = blockIdx.y;
  const float pixel = surf2DLayeredread<float>(from, x * 4, y, layer);
  surf2DLayeredwrite(pixel, to, x * 4, y, layer, cudaBoundaryModeZero);
}

void launch(cudaSurfaceObject_t a, cudaSurfaceObject_t b) {
  brighten<<<dim3(4, 4), dim3(16, 16)>>>(a);
  copy_layer<<<dim3(64, 6), 64>>>(a, b);
}
