// The host's own accesses to pinned, managed and pageable memory.
#include <cstring>
#include <numeric>
#include <vector>

__global__ void fill(float* x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = i;
}

__global__ void twice(const float* x, float* y, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    y[i] = 2 * x[i];
}

float readsManaged(int n) {
  float* x;
  cudaMallocManaged(&x, n * sizeof(float));
  fill<<<(n + 63) / 64, 64>>>(x, n);
  return x[n - 1];  // expect: stream-race
}

float readsManagedAfterAWait(int n) {
  float* x;
  cudaMallocManaged(&x, n * sizeof(float));
  fill<<<(n + 63) / 64, 64>>>(x, n);
  cudaDeviceSynchronize();
  return std::accumulate(x, x + n, 0.0f);
}

float readsWhatTheKernelReads(float* y, int n) {
  float* x;
  cudaMallocManaged(&x, n * sizeof(float));
  twice<<<8, 64>>>(x, y, n);
  return x[0];
}

__managed__ int calls;
__global__ void countCalls() { atomicAdd(&calls, 1); }

int readsAManagedVariable() {
  countCalls<<<1, 32>>>();
  return calls;  // expect: stream-race
}

void refillsItsStagingBuffer(float* x, const float* in, int n, int batches) {
  float* staging;
  cudaHostAlloc(&staging, n * 4, cudaHostAllocDefault);
  for (int b = 0; b < batches; ++b) {
    std::memcpy(staging, in + b * n, n * 4);  // expect: stream-race
    cudaMemcpyAsync(x + b * n, staging, n * 4, cudaMemcpyHostToDevice);
  }
}

void takesTurnsWithTwoBuffers(float* x, const float* in, int n, int batches) {
  float* staging[2];
  cudaEvent_t sent[2];
  for (int s = 0; s < 2; ++s) {
    cudaMallocHost(&staging[s], n * 4);
    cudaEventCreate(&sent[s]);
  }
  for (int b = 0; b < batches; ++b) {
    if (b >= 2) cudaEventSynchronize(sent[b & 1]);
    for (int i = 0; i < n; ++i) staging[b & 1][i] = in[b * n + i];
    cudaMemcpyAsync(x + b * n, staging[b & 1], n * 4, cudaMemcpyHostToDevice);
    cudaEventRecord(sent[b & 1]);
  }
}

float readsPageable(const float* x) {
  float first;
  cudaMemcpyAsync(&first, x, 4, cudaMemcpyDeviceToHost);
  return first;  // expect: stream-race note
}

void changesAPageableSource(float* x, int n) {
  std::vector<float> values(n);
  cudaMemcpyAsync(x, values.data(), n * 4, cudaMemcpyHostToDevice);
  values[0] = 1;
}

float readsARegisteredVector(const float* x, int n) {
  std::vector<float> values(n);
  cudaHostRegister(values.data(), n * 4, 0);
  cudaMemcpyAsync(values.data(), x, n * 4, cudaMemcpyDeviceToHost);
  float sum = 0;
  for (const float value : values) sum += value;  // expect: stream-race
  return sum;
}

static void CUDART_CB negate(void* data) { static_cast<float*>(data)[0] *= -1; }

void runsAHostFunctionInOrder(const float* x) {
  float* pinned;
  cudaStream_t stream;
  cudaMallocHost(&pinned, 4);
  cudaStreamCreate(&stream);
  cudaMemcpyAsync(pinned, x, 4, cudaMemcpyDeviceToHost, stream);
  cudaLaunchHostFunc(stream, negate, pinned);
}

float readsBeforeAGraphEnds(int n) {
  float* x;
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  cudaMallocManaged(&x, n * sizeof(float));
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  fill<<<(n + 63) / 64, 64, 0, stream>>>(x, n);
  cudaStreamEndCapture(stream, &graph);
  x[0] = 0;
  cudaGraphInstantiate(&runnable, graph);
  cudaGraphLaunch(runnable, stream);
  return x[0];  // expect: stream-race
}

float readsAnyElementOfAWholeCopy(const float* x, const int* order, int n) {
  float* pinned;
  cudaMallocHost(&pinned, n * sizeof(float));
  cudaMemcpyAsync(pinned, x, n * sizeof(float), cudaMemcpyDeviceToHost);
  return pinned[order[0]];  // expect: stream-race
}

float readsBeforeAGraphsCopyEnds(const float* x, cudaStream_t stream) {
  float* pinned;
  cudaGraph_t graph;
  cudaGraphNode_t node;
  cudaGraphExec_t runnable;
  cudaMallocHost(&pinned, 4);
  cudaGraphCreate(&graph, 0);
  cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, pinned, x, 4, cudaMemcpyDeviceToHost);
  cudaGraphInstantiate(&runnable, graph);
  cudaGraphLaunch(runnable, stream);
  return *pinned;  // expect: stream-race
}
