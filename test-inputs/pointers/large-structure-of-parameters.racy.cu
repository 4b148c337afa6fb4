// The host copies a large structure to the device, with one buffer in two of its members.
struct Params {
  float* in;
  float* out;
  float weights[100];
};

__global__ void shift(Params* p) {
  p->out[threadIdx.x] = p->in[threadIdx.x + 1];  // expect: missing-sync
}

void run(float* buffer) {
  Params params, *onDevice;
  params.in = params.out = buffer;
  cudaMalloc(&onDevice, sizeof params);
  cudaMemcpy(onDevice, &params, sizeof params, cudaMemcpyHostToDevice);
  shift<<<1, 64>>>(onDevice);
}
