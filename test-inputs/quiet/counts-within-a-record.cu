// A count that is loaded or passed keeps a loop inside the array that it fills.
struct Feature {
  float scale;
  float angles[4];
};

__global__ void byLoadedCount(Feature* features, const int* counts) {
  Feature& own = features[blockIdx.x * blockDim.x + threadIdx.x];
  own.scale = threadIdx.x;
  for (int i = 0; i < counts[threadIdx.x]; ++i) own.angles[i] = i;
}

__global__ void byArgument(float* out, int count) {
  __shared__ float rows[64][4];
  for (int i = 0; i < count; ++i) rows[threadIdx.x][i] = threadIdx.x;
  out[threadIdx.x] = rows[threadIdx.x][0];
}

__global__ void byLaunch(Feature* features, int count) {
  Feature& own = features[threadIdx.x];
  own.scale = threadIdx.x;  // expect: missing-sync
  for (int i = 0; i < count; ++i) own.angles[i] = i;
}
void run(Feature* features) { byLaunch<<<1, 64>>>(features, 5); }

__global__ void oneTooMany(Feature* features, int count) {
  Feature& own = features[threadIdx.x];
  own.scale = threadIdx.x;  // expect: missing-sync
  for (int i = 0; i <= min(count, 4); ++i) own.angles[i] = i;
}
