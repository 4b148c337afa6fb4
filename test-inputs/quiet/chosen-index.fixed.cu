// Data only chooses among a loop's indices, so each thread stays in its own row.
__global__ void sortRows(const float* in, float* out, int width) {
  __shared__ float rows[1024];
  float* row = rows + threadIdx.x * width;
  for (int j = 0; j < width; ++j) row[j] = in[threadIdx.x * width + j];
  int unsorted = width;
  do {
    int lastSwap = 0;
    for (int i = 1; i < unsorted; ++i) {
      if (row[i - 1] < row[i]) {
        const float larger = row[i];
        row[i] = row[i - 1];  // expect: tested
        row[i - 1] = larger;      // expect: tested
        lastSwap = i;
      }
    }
    unsorted = lastSwap;
  } while (unsorted > 0);
  for (int k = width - 1; k > 0; --k) row[k] = row[k - 1];  // expect: tested
  out[threadIdx.x] = row[0];
}

__global__ void voteInOwnRow(const float* scores, int* votes, int classes) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  int best = 0;
  float most = 0;
  for (int c = 0; c < classes; ++c) {
    if (scores[t * classes + c] > most) {
      most = scores[t * classes + c];
      best = c;
    }
  }
  votes[t * classes + best] += 1;
}

void run(const float* in, float* out, int* votes, int width) {
  sortRows<<<1, 128>>>(in, out, width);
  voteInOwnRow<<<4, 128>>>(in, votes, width);
}
