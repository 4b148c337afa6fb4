// Work in two streams is unordered, unless an event, a wait or the legacy stream orders it.
//
// Each trial is one word that a slow operation writes and a later one reads.
#include <algorithm>

#include "harness/litmus.cuh"

namespace crl::checks {
namespace {

struct Words {
  unsigned at[kTrialsPerLaunch];
};

constexpr unsigned kBlocks = kTrialsPerLaunch / kThreads;
constexpr unsigned kWriters = 8;  // Blocks. They leave the rest of the GPU to the reader.

__global__ void writeSlowly(unsigned* words) {
  for (unsigned i = blockIdx.x * kThreads + threadIdx.x; i < kTrialsPerLaunch;
       i += kWriters * kThreads) {
    __nanosleep(2000);
    words[i] = kMessage;
  }
}

// From the end, which a copy reaches last.
__global__ void readAll(const unsigned* words, unsigned* seen) {
  const unsigned i = kTrialsPerLaunch - 1 - (blockIdx.x * kThreads + threadIdx.x);
  seen[i] = words[i];
}

/// Two streams and an event, on an idle GPU.
struct Streams {
  explicit Streams(unsigned flags) {
    cudaStreamCreateWithFlags(&first, flags);
    cudaStreamCreateWithFlags(&second, flags);
    cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
    cudaDeviceSynchronize();
  }
  Streams(const Streams&) = delete;
  Streams& operator=(const Streams&) = delete;
  ~Streams() {
    cudaDeviceSynchronize();
    cudaEventDestroy(event);
    cudaStreamDestroy(first);
    cudaStreamDestroy(second);
  }

  cudaStream_t first = nullptr;
  cudaStream_t second = nullptr;
  cudaEvent_t event = nullptr;
};

void withoutEvent(unsigned* seen, Words* words) {
  const Streams streams(cudaStreamDefault);
  writeSlowly<<<kWriters, kThreads, 0, streams.first>>>(words->at);
  readAll<<<kBlocks, kThreads, 0, streams.second>>>(words->at, seen);  // expect: stream-race
}

void withEarlyEvent(unsigned* seen, Words* words) {
  const Streams streams(cudaStreamDefault);
  cudaEventRecord(streams.event, streams.first);
  writeSlowly<<<kWriters, kThreads, 0, streams.first>>>(words->at);
  cudaStreamWaitEvent(streams.second, streams.event);
  readAll<<<kBlocks, kThreads, 0, streams.second>>>(words->at, seen);  // expect: stream-race
}

void withEvent(unsigned* seen, Words* words) {
  const Streams streams(cudaStreamDefault);
  writeSlowly<<<kWriters, kThreads, 0, streams.first>>>(words->at);
  cudaEventRecord(streams.event, streams.first);
  cudaStreamWaitEvent(streams.second, streams.event);
  readAll<<<kBlocks, kThreads, 0, streams.second>>>(words->at, seen);
}

void defaultAfterNonBlocking(unsigned* seen, Words* words) {
  const Streams streams(cudaStreamNonBlocking);
  writeSlowly<<<kWriters, kThreads, 0, streams.first>>>(words->at);
  readAll<<<kBlocks, kThreads>>>(words->at, seen);  // expect: stream-race
}

void defaultAfterBlocking(unsigned* seen, Words* words) {
  const Streams streams(cudaStreamDefault);
  writeSlowly<<<kWriters, kThreads, 0, streams.first>>>(words->at);
  readAll<<<kBlocks, kThreads>>>(words->at, seen);
}

void afterDrainingDefault(unsigned* seen, Words* words) {
  const Streams streams(cudaStreamDefault);
  writeSlowly<<<kWriters, kThreads, 0, streams.first>>>(words->at);
  cudaStreamSynchronize(cudaStreamLegacy);
  cudaStream_t apart = nullptr;
  cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
  readAll<<<kBlocks, kThreads, 0, apart>>>(words->at, seen);
  cudaStreamDestroy(apart);
}

template <bool kWaits>
void readOnHost(unsigned* seen, Words* words) {
  unsigned* pinned = nullptr;
  cudaMallocHost(&pinned, sizeof(Words));
  std::fill_n(pinned, kTrialsPerLaunch, 0);
  std::vector<unsigned> read(kTrialsPerLaunch);
  {
    const Streams streams(cudaStreamDefault);
    writeSlowly<<<kWriters, kThreads, 0, streams.first>>>(words->at);
    cudaMemcpyAsync(pinned, words, sizeof(Words), cudaMemcpyDeviceToHost, streams.first);
    if constexpr (kWaits) {
      cudaStreamSynchronize(streams.first);
      std::memcpy(read.data(), pinned, sizeof(Words));
    } else {
      std::memcpy(read.data(), pinned, sizeof(Words));  // expect: stream-race
    }
  }
  cudaMemcpy(seen, read.data(), sizeof(Words), cudaMemcpyHostToDevice);
  cudaFreeHost(pinned);
}

void afterPageableUpload(unsigned* seen, Words* words) {
  const std::vector<unsigned> pageable(kTrialsPerLaunch, kMessage);
  const Streams streams(cudaStreamNonBlocking);
  cudaMemcpy(words, pageable.data(), sizeof(Words), cudaMemcpyHostToDevice);
  readAll<<<kBlocks, kThreads, 0, streams.first>>>(words->at, seen);  // expect: stream-race
}

std::vector<Experiment> handedOver(void (*launch)(unsigned*, Words*)) {
  return only(Place::GlobalBlocks, equals(kMessage), launch);
}

}  // namespace

std::vector<Check> streamRaceChecks() {
  const char* const noEvent = "two streams, no event";
  const char* const event = "two streams, an event";
  const char* const nonBlocking = "default after non-blocking";
  const char* const blocking = "default after blocking";
  const char* const noWait = "host reads pinned, no wait";
  const char* const wait = "host reads pinned after a wait";
  return {
      {noEvent, Claim::Harmful, event, handedOver(withoutEvent)},
      {"event recorded too early", Claim::Harmful, event, handedOver(withEarlyEvent)},
      {event, Claim::Safe, noEvent, handedOver(withEvent)},
      {nonBlocking, Claim::Harmful, blocking, handedOver(defaultAfterNonBlocking)},
      {blocking, Claim::Safe, nonBlocking, handedOver(defaultAfterBlocking)},
      {"host waits for the default stream", Claim::Safe, nonBlocking,
       handedOver(afterDrainingDefault)},
      {noWait, Claim::Harmful, wait, handedOver(readOnHost<false>)},
      {wait, Claim::Safe, noWait, handedOver(readOnHost<true>)},
      {"non-blocking after pageable upload", Claim::Unpromised, event,
       handedOver(afterPageableUpload)},
  };
}

}  // namespace crl::checks
