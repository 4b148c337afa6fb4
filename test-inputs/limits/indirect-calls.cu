struct Sink {
  __device__ virtual void put(int* out) { out[threadIdx.x] += 1; }
  __device__ virtual int slot() { return threadIdx.x; }
};
struct Total : Sink {
  __device__ void put(int* out) override { *out += 1; }
  __device__ int slot() override { return 0; }
};

__global__ void unknownObject(Sink* sink, int* out) { sink->put(out); }
__global__ void virtualIndex(Sink* sink, int* out) { out[sink->slot()] += 1; }

__global__ void localObject(int* out) {
  Total total;
  Sink& sink = total;
  sink.put(out);
}

__global__ void memberPointer(int* out) {
  Total total;
  void (Sink::*put)(int*) = &Sink::put;
  (total.*put)(out);
}

__global__ void functionPointer(void (*put)(int*), int* out) { put(out); }

__device__ int total;
__device__ void count() { total += 1; }
__device__ void (*handler)() = count;
__global__ void withoutArguments() { handler(); }
