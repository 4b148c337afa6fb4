// Streams, events and buffers that classes, containers and helpers hold.
#include <array>
#include <memory>
#include <stdexcept>
#include <vector>

__global__ void fill(float* x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = i;
}

__global__ void twice(const float* x, float* y, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) y[i] = 2 * x[i];
}

static void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

class Stream {
 public:
  Stream() { check(cudaStreamCreateWithFlags(&handle_, cudaStreamNonBlocking)); }
  Stream(const Stream&) = delete;
  ~Stream() { cudaStreamDestroy(handle_); }
  operator cudaStream_t() const { return handle_; }
  void follow(const Stream& other) const {
    cudaEvent_t event;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    check(cudaEventRecord(event, other));
    check(cudaStreamWaitEvent(handle_, event));
    check(cudaEventDestroy(event));
  }

 private:
  cudaStream_t handle_;
};

template <class T>
struct DeviceArray {
  explicit DeviceArray(size_t count) { check(cudaMalloc(&data, count * sizeof(T))); }
  ~DeviceArray() { cudaFree(data); }
  T* data = nullptr;
};

void inClasses(int n) {
  Stream a, b;
  DeviceArray<float> x(n), y(n);
  fill<<<(n + 63) / 64, 64, 0, a>>>(x.data, n);
  b.follow(a);
  twice<<<8, 64, 0, b>>>(x.data, y.data, n);
}

struct Destroy {
  void operator()(cudaStream_t stream) const { cudaStreamDestroy(stream); }
  void operator()(float* memory) const { cudaFree(memory); }
};

static std::unique_ptr<CUstream_st, Destroy> makeStream() {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  return std::unique_ptr<CUstream_st, Destroy>(stream);
}

void inUniquePointers(float* y, int n) {
  auto a = makeStream(), b = makeStream();
  float* raw;
  cudaMalloc(&raw, n * 4);
  std::unique_ptr<float[], Destroy> x(raw);
  fill<<<(n + 63) / 64, 64, 0, a.get()>>>(x.get(), n);
  cudaStreamSynchronize(a.get());
  twice<<<8, 64, 0, b.get()>>>(x.get(), y, n);
}

void onTheHeap(float* x, float* y, int n) {
  auto a = std::make_unique<Stream>();
  auto b = std::make_shared<Stream>();
  fill<<<(n + 63) / 64, 64, 0, *a>>>(x, n);
  b->follow(*a);
  twice<<<8, 64, 0, *b>>>(x, y, n);
}

void inAnArray(float* x, float* y, int n) {
  std::array<cudaStream_t, 2> streams;
  for (auto& stream : streams) cudaStreamCreate(&stream);
  fill<<<(n + 63) / 64, 64, 0, streams[0]>>>(x, n);
  cudaStreamSynchronize(streams[0]);
  twice<<<8, 64, 0, streams[1]>>>(x, y, n);
}

void inAVectorOfObjects(float* x, float* y, int n) {
  std::vector<Stream> streams(2);
  fill<<<(n + 63) / 64, 64, 0, streams[0]>>>(x, n);
  streams[1].follow(streams[0]);
  twice<<<8, 64, 0, streams[1]>>>(x, y, n);
}

void inAnArrayOfObjects(float* x, float* y, int n) {
  Stream streams[2];
  fill<<<(n + 63) / 64, 64, 0, streams[0]>>>(x, n);
  streams[1].follow(streams[0]);
  twice<<<8, 64, 0, streams[1]>>>(x, y, n);
}

// A block goes back to the pool when the host is done with it, and the device may not be.
struct Pool {
  std::vector<float*> free;
  float* take(int n) {
    float* block;
    if (free.empty()) {
      cudaMalloc(&block, n * 4);
    } else {
      block = free.back();
      free.pop_back();
    }
    return block;
  }
  void give(float* block) { free.push_back(block); }
};

void takesABlockThatIsStillInUse(float* y, int n) {
  Stream a, b;
  Pool pool;
  float* first = pool.take(n);
  twice<<<8, 64, 0, a>>>(first, y, n);
  pool.give(first);
  b.follow(a);
  fill<<<(n + 63) / 64, 64, 0, b>>>(pool.take(n), n);
}

static float* workspace(int n) {
  static float* memory = nullptr;
  if (memory == nullptr) cudaMalloc(&memory, n * 4);
  return memory;
}

void sharesAStaticWorkspace(float* y, int n) {
  Stream a, b;
  twice<<<8, 64, 0, a>>>(workspace(n), y, n);
  b.follow(a);
  fill<<<(n + 63) / 64, 64, 0, b>>>(workspace(n), n);
}

void swapsItsBuffers(float* x, float* y, float* host, int n, int steps) {
  Stream compute, copy;
  for (int step = 0; step < steps; ++step) {
    compute.follow(copy);
    twice<<<8, 64, 0, compute>>>(x, y, n);
    copy.follow(compute);
    cudaMemcpyAsync(host + step * n, y, n * 4, cudaMemcpyDeviceToHost, copy);
    std::swap(x, y);
  }
}

void refillsItsStagingBuffer(float* x, int n, int chunks) {
  Stream stream;
  float* staging;
  cudaEvent_t sent;
  cudaEventCreate(&sent);
  cudaMallocHost(&staging, n * 4);
  for (int c = 0; c < chunks; ++c) {
    cudaEventSynchronize(sent);
    for (int i = 0; i < n; ++i) staging[i] = c;
    cudaMemcpyAsync(x + c * n, staging, n * 4, cudaMemcpyHostToDevice, stream);
    cudaEventRecord(sent, stream);
  }
}

void usesItsThreadsStream(float* x, float* y, int n) {
  cudaStream_t other;
  cudaStreamCreate(&other);
  fill<<<(n + 63) / 64, 64, 0, cudaStreamLegacy>>>(x, n);
  twice<<<8, 64, 0, other>>>(x, y, n);
}

void launchesFromALambda(float* x, float* y, int n) {
  Stream a, b;
  const auto on = [&](cudaStream_t stream, auto kernel, auto... arguments) {
    kernel<<<(n + 63) / 64, 64, 0, stream>>>(arguments...);
  };
  on(a, fill, x, n);
  b.follow(a);
  on(b, twice, x, y, n);
}

void readsMappedMemory(float* result, int n) {
  float *host, *device;
  cudaHostAlloc(&host, n * 4, cudaHostAllocMapped);
  cudaHostGetDevicePointer(&device, host, 0);
  fill<<<(n + 63) / 64, 64>>>(device, n);
  cudaDeviceSynchronize();
  *result = host[0];
}

static cudaGraphNode_t addKernel(cudaGraph_t graph, void* kernel, void** arguments, const cudaGraphNode_t* after, int count) {
  cudaKernelNodeParams node = {kernel, dim3(8), dim3(64), 0, arguments};
  cudaGraphNode_t added;
  cudaGraphAddKernelNode(&added, graph, after, count, &node);
  return added;
}

void buildsAGraphWithoutAnEdge(float* x, float* y, int n) {
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  cudaGraphCreate(&graph, 0);
  void *first[] = {&x, &n}, *second[] = {&x, &y, &n};
  const cudaGraphNode_t filled = addKernel(graph, (void*)fill, first, nullptr, 0);
  addKernel(graph, (void*)twice, second, &filled, 1);
  cudaGraphInstantiate(&ready, graph);
  cudaGraphLaunch(ready, 0);
}

void readsBehindAGraph(float* x, float* y, int n) {
  Stream a, b;
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  cudaStreamBeginCapture(a, cudaStreamCaptureModeGlobal);
  fill<<<(n + 63) / 64, 64, 0, a>>>(x, n);
  cudaStreamEndCapture(a, &graph);
  cudaGraphInstantiate(&ready, graph);
  cudaGraphLaunch(ready, a);
  twice<<<8, 64, 0, a>>>(x, y, n);
}

struct Arguments {
  const float* in;
  float* out;
  int n;
};

__global__ void smooth(Arguments a, int first) {
  const int i = first + blockIdx.x * blockDim.x + threadIdx.x;
  if (i > 0 && i + 1 < a.n) a.out[i] = a.in[i - 1] + a.in[i + 1];
}

void readsAHaloThatIsOnItsWay(const float* host, float* x, float* y) {
  Stream a, b;
  cudaMemcpyAsync(x, host, 4096, cudaMemcpyHostToDevice, a);
  cudaMemcpyAsync(x + 1024, host + 1024, 4096, cudaMemcpyHostToDevice, b);
  a.follow(b);
  smooth<<<4, 256, 0, a>>>({x, y, 2048}, 0);
}

__constant__ float weight;
__global__ void weigh(float* x) { x[threadIdx.x] *= weight; }

void setsAConstantForEachStream(float* x, const float* weights) {
  Stream a, b;
  cudaMemcpyToSymbolAsync(weight, weights, 4, 0, cudaMemcpyHostToDevice, a);
  weigh<<<1, 64, 0, a>>>(x);
  b.follow(a);
  cudaMemcpyToSymbolAsync(weight, weights + 1, 4, 0, cudaMemcpyHostToDevice, b);
}

class Engine {
 public:
  void step(int n);

 private:
  cudaStream_t compute_, copy_;
  cudaEvent_t done_;
  float *state_, *snapshot_;
};

void Engine::step(int n) {
  fill<<<(n + 63) / 64, 64, 0, compute_>>>(state_, n);
  cudaEventRecord(done_, compute_);
  cudaStreamWaitEvent(copy_, done_);
  cudaMemcpyAsync(snapshot_, state_, n * 4, cudaMemcpyDeviceToDevice, copy_);
}

void freesItsStagingEarly(float* x, int n) {
  Stream stream;
  float* staging;
  cudaMallocHost(&staging, n * 4);
  cudaMemcpyAsync(staging, x, n * 4, cudaMemcpyDeviceToHost, stream);
  cudaStreamSynchronize(stream);
  printf("%f\n", staging[n - 1]);
  cudaFreeHost(staging);
}

void launchesThroughTheRuntime(float* x, float* y, int n) {
  int least, greatest;
  cudaStream_t urgent;
  cudaDeviceGetStreamPriorityRange(&least, &greatest);
  cudaStreamCreateWithPriority(&urgent, cudaStreamDefault, greatest);
  cudaMemset(x, 0, n * 4);
  void* arguments[] = {&x, &y, &n};
  cudaLaunchCooperativeKernel((void*)twice, 8, 64, arguments, 0, urgent);
}

struct Drained {
  cudaStream_t stream;
  explicit Drained(cudaStream_t stream) : stream(stream) {}
  ~Drained() { cudaStreamSynchronize(stream); }
};

void waitsWhenItsOwnerGoes(float* x, float* y, int n) {
  Stream a, b;
  auto guard = std::make_unique<Drained>(a);
  fill<<<(n + 63) / 64, 64, 0, a>>>(x, n);
  guard.reset();
  twice<<<8, 64, 0, b>>>(x, y, n);
  {
    std::vector<Drained> guards;
    guards.emplace_back(b);
    fill<<<(n + 63) / 64, 64, 0, b>>>(x, n);
  }
  twice<<<8, 64, 0, a>>>(x, y, n);
}

void addsItsEdgeLater(float* x, float* y, int n) {
  cudaGraph_t graph;
  cudaGraphCreate(&graph, 0);
  void *first[] = {&x, &n}, *second[] = {&x, &y, &n};
  const cudaGraphNode_t from = addKernel(graph, (void*)fill, first, nullptr, 0);
  const cudaGraphNode_t to = addKernel(graph, (void*)twice, second, nullptr, 0);
  cudaGraphAddDependencies(graph, &from, &to, nullptr, 1);
}

__global__ void scale(const float* x, float* y) {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
  y[threadIdx.x] = 2 * x[threadIdx.x];
}

void startsEarlyBehindItsCaller(const float* x, float* y, cudaStream_t stream, bool isAllowed) {
  cudaLaunchAttribute attribute;
  attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  attribute.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config = {1, 64, 0, stream, &attribute, isAllowed ? 1u : 0u};
  cudaLaunchKernelEx(&config, scale, x, y);
}
