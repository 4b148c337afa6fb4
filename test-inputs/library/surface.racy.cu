// One kernel reads the row below, and the other writes all layers to one.

__global__ void brighten(cudaSurfaceObject_t image) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float pixel;
  surf2Dread(&pixel, image, x * sizeof(float), y + 1);
  surf2Dwrite(pixel + 1, image, x * sizeof(float), y);  // expect: missing-sync
}

__global__ void copy_layer(cudaSurfaceObject_t from, cudaSurfaceObject_t to) {
  const int x = threadIdx.x, y = blockIdx.x, layer = blockIdx.y;
  const float pixel = surf2DLayeredread<float>(from, x * 4, y, layer);
  surf2DLayeredwrite(pixel, to, x * 4, y, 0, cudaBoundaryModeZero);  // expect: word-width-safe
}

void launch(cudaSurfaceObject_t a, cudaSurfaceObject_t b) {
  brighten<<<dim3(4, 4), dim3(16, 16)>>>(a);
  copy_layer<<<dim3(64, 6), 64>>>(a, b);
}
