// Only callers keep these arguments in range, so no witness rests on one that is not.
__global__ void paint(unsigned char* pixels, int channel, unsigned char value) {
  unsigned char* pixel = pixels + 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  pixel[3] = 255;  // expect: undecided
  pixel[channel] = value;
}

__global__ void centre(float* out, const float* in, int size, int taps, int middle) {
  int at = (int)threadIdx.x - middle;
  if (at < 0) at += size;
  if (threadIdx.x < taps) out[at] = in[threadIdx.x];  // expect: undecided
}
