// The code shows that these loops leave the array that they fill.
struct Feature {
  float scale;
  float angles[4];
};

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
