// Each way for streams to be ordered, beside a twin in which it is missing.
#include <cstdlib>
#include <vector>

__global__ void fill(float* x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = i;
}

__global__ void twice(const float* x, float* y, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    y[i] = 2 * x[i];
}

struct Pipeline {
  Pipeline() {
    cudaStreamCreateWithFlags(&upload, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&compute, cudaStreamNonBlocking);
    cudaEventCreate(&ready);
  }
  cudaStream_t upload, compute;
  cudaEvent_t ready;
};

struct Drain {
  cudaStream_t stream;
  ~Drain() { cudaStreamSynchronize(stream); }
};

#define CHECK(call) \
  do { if ((call) != cudaSuccess) exit(1); } while (0)

void waitsOnTheWrongStream(float* x, float* y, int n) {
  auto* p = new Pipeline;
  fill<<<(n + 63) / 64, 64, 0, p->upload>>>(x, n);
  CHECK(cudaEventRecord(p->ready, p->upload));
  CHECK(cudaStreamWaitEvent(p->upload, p->ready));
  twice<<<8, 64, 0, p->compute>>>(x, y, n);  // expect: stream-race
}

void recordsAgain(float* x, float* y, int n) {
  Pipeline p;
  fill<<<(n + 63) / 64, 64, 0, p.upload>>>(x, n);
  cudaEventRecord(p.ready, p.upload);
  cudaEventRecord(p.ready, p.compute);
  cudaEventSynchronize(p.ready);
  twice<<<8, 64, 0, p.compute>>>(x, y, n);  // expect: stream-race
}

void waitsInADestructor(float* x, float* y, int n) {
  Pipeline p;
  {
    Drain drain{p.upload};
    fill<<<(n + 63) / 64, 64, 0, p.upload>>>(x, n);
  }
  twice<<<8, 64, 0, p.compute>>>(x, y, n);
}

void waitsOnOnePath(float* x, float* y, int n, bool isCareful) {
  Pipeline p;
  fill<<<(n + 63) / 64, 64, 0, p.upload>>>(x, n);
  if (isCareful) cudaStreamSynchronize(p.upload);
  twice<<<8, 64, 0, p.compute>>>(x, y, n);  // expect: stream-race
}

bool usesEvents();
void elsewhere();

void waitsOnBothPaths(float* x, float* y, int n, bool isCareful) {
  Pipeline p;
  fill<<<(n + 63) / 64, 64, 0, p.upload>>>(x, n);
  if (isCareful) cudaStreamSynchronize(p.upload);
  if (!isCareful) cudaEventRecord(p.ready, p.upload);
  cudaStreamWaitEvent(p.compute, p.ready);
  twice<<<8, 64, 0, p.compute>>>(x, y, n);
}

void mayWaitElsewhere(float* x, float* y, int n) {
  Pipeline p;
  fill<<<(n + 63) / 64, 64, 0, p.upload>>>(x, n);
  elsewhere();
  twice<<<8, 64, 0, p.compute>>>(x, y, n);
}

void polls(float* x, float* y, int n) {
  Pipeline p;
  fill<<<(n + 63) / 64, 64, 0, p.upload>>>(x, n);
  while (cudaStreamQuery(p.upload) == cudaErrorNotReady) {
  }
  twice<<<8, 64, 0, p.compute>>>(x, y, n);
}

void asksOnce(float* x, float* y, int n) {
  Pipeline p;
  fill<<<(n + 63) / 64, 64, 0, p.upload>>>(x, n);
  cudaStreamQuery(p.upload);
  twice<<<8, 64, 0, p.compute>>>(x, y, n);  // expect: stream-race
}

void joinsThroughTheLegacyStream(float* x, float* y, float* z, int n) {
  cudaStream_t a, b;
  cudaStreamCreate(&a);
  cudaStreamCreate(&b);
  fill<<<(n + 63) / 64, 64, 0, a>>>(x, n);
  cudaMemsetAsync(z, 0, 4);
  twice<<<8, 64, 0, b>>>(x, y, n);
}

void sharesScratch(const float* in, float* out, float* scratch, int n, int chunks) {
  std::vector<cudaStream_t> streams(2);
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  for (int c = 0; c < chunks; ++c) {
    cudaMemcpyAsync(scratch, in + c * n, n * 4, cudaMemcpyDefault, streams[c % 2]);  // expect: stream-race
    twice<<<8, 64, 0, streams[c % 2]>>>(scratch, out + c * n, n);  // expect: stream-race
  }
}

void hasScratchForEach(const float* in, float* out, float* scratch, int n, int chunks) {
  std::vector<cudaStream_t> streams;
  for (int s = 0; s < 3; ++s) {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    streams.push_back(stream);
  }
  for (int c = 0; c < chunks; ++c) {
    float* own = scratch + c % 3 * n;
    cudaMemcpyAsync(own, in + c * n, n * 4, cudaMemcpyDefault, streams[c % 3]);
    twice<<<8, 64, 0, streams[c % 3]>>>(own, out + c * n, n);
  }
  for (cudaStream_t stream : streams) cudaStreamSynchronize(stream);
  fill<<<(n + 63) / 64, 64, 0, streams[0]>>>(out + n, n);
}

void joinsAllButTheLast(float* x, float* y, int n) {
  cudaStream_t streams[4];
  cudaEvent_t done[4];
  for (int s = 0; s < 4; ++s) {
    cudaStreamCreate(&streams[s]);
    cudaEventCreate(&done[s]);
    fill<<<(n + 63) / 64, 64, 0, streams[s]>>>(x + s * n, n);
    cudaEventRecord(done[s], streams[s]);
  }
  for (int s = 1; s < 3; ++s) cudaStreamWaitEvent(streams[0], done[s]);
  twice<<<8, 64, 0, streams[0]>>>(x, y, 4 * n);  // expect: stream-race
}

void takesItsCallersOffsets(float* x, int first, int second, int n) {
  Pipeline p;
  fill<<<(n + 63) / 64, 64, 0, p.upload>>>(x + first, n);
  fill<<<(n + 63) / 64, 64, 0, p.compute>>>(x + second, n);
  fill<<<(n + 63) / 64, 64, 0, p.upload>>>(x + second + 4096, n);
}

void takesItsCallersStreams(float* x, float* y, int n, cudaStream_t a, cudaStream_t b) {
  fill<<<(n + 63) / 64, 64, 0, a>>>(x, n);
  twice<<<8, 64, 0, b>>>(x, y, n);  // expect: stream-race
}

void capturesABranchWithoutItsJoin(float* x, float* y, int n) {
  Pipeline p;
  cudaGraph_t graph;
  cudaStreamBeginCapture(p.upload, cudaStreamCaptureModeGlobal);
  cudaEventRecord(p.ready, p.upload);
  cudaStreamWaitEvent(p.compute, p.ready);
  fill<<<(n + 63) / 64, 64, 0, p.compute>>>(x, n);
  twice<<<8, 64, 0, p.upload>>>(x, y, n);  // expect: stream-race
  cudaEventRecord(p.ready, p.compute);
  cudaStreamWaitEvent(p.upload, p.ready);
  cudaStreamEndCapture(p.upload, &graph);
}

void clearsColumnsApart(float* x, int rows) {
  Pipeline p;
  cudaMemset2DAsync(x, 1024, 0, 512, rows, p.upload);
  cudaMemset2DAsync(x + 128, 1024, 0, 512, rows, p.compute);
}

__device__ float table[256];
__global__ void readTable(float* y) { y[threadIdx.x] = table[threadIdx.x]; }

void replacesATableInUse(float* y, const float* values) {
  Pipeline p;
  readTable<<<1, 256, 0, p.compute>>>(y);
  cudaMemcpyToSymbolAsync(table, values, 1024, 0, cudaMemcpyHostToDevice, p.upload);  // expect: stream-race
}

__global__ void count(int* total) { atomicAdd(total, 1); }

void countsOnTwoStreams(int* total) {
  Pipeline p;
  count<<<4, 64, 0, p.upload>>>(total);
  count<<<4, 64, 0, p.compute>>>(total);
}

void usesBeforeAllocation(int n) {
  Pipeline p;
  float* x;
  cudaMallocAsync(&x, n * 4, p.upload);
  fill<<<(n + 63) / 64, 64, 0, p.compute>>>(x, n);  // expect: stream-race
}
