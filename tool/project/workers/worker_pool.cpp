#include "project/workers/worker_pool.h"

#include <llvm/Support/Threading.h>
#include <malloc.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <vector>

namespace crl {
namespace {

constexpr std::chrono::milliseconds kWatchInterval(50);
/// A worker that waits uses no CPU time, so the clock ends it at this multiple of the limit.
constexpr unsigned kWallClockFactor = 10;
constexpr rlim_t kStackBytes = rlim_t{64} << 20;

/// The most that glibc accepts as the size from which it maps a block on its own.
constexpr int kKeptBytes = 32 << 20;

void setSoftLimit(int resource, rlim_t value) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min(value, limit.rlim_max);
  setrlimit(resource, &limit);
}

void prepareWorker(Limits limits) {
  // LLVM's handlers would print a trace, and delete the parent's temporary files.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGSEGV, SIGBUS, SIGILL, SIGFPE,
                           SIGTRAP, SIGABRT, SIGXCPU}) {
    std::ignore = std::signal(signal, SIG_DFL);
  }
  // Each launch frees what the next one needs. Memory that went back to the system would have to be
  // faulted in again.
  for (const int threshold : {M_MMAP_THRESHOLD, M_TRIM_THRESHOLD}) mallopt(threshold, kKeptBytes);
  setSoftLimit(RLIMIT_CORE, 0);
  setSoftLimit(RLIMIT_STACK, kStackBytes);
  if (limits.seconds != 0) setSoftLimit(RLIMIT_CPU, limits.seconds);
}

/// Without mapped files, which the workers share.
std::size_t privateMegabytes(pid_t process) {
  std::size_t total = 0;
  std::size_t resident = 0;
  std::size_t shared = 0;
  std::ifstream("/proc/" + std::to_string(process) + "/statm") >> total >> resident >> shared;
  return (resident - std::min(shared, resident)) * getpagesize() >> 20;
}

}  // namespace

WorkerPool::WorkerPool(unsigned workers, Limits limits)
    : capacity_(llvm::hardware_concurrency(workers).compute_thread_count()), limits_(limits) {}

void WorkerPool::run() {
  auto nextWatch = std::chrono::steady_clock::now() + kWatchInterval;
  while (!waiting_.empty() || !running_.empty()) {
    if (!waiting_.empty() && running_.size() < capacity_) {
      Job job = std::move(waiting_.front());
      waiting_.pop_front();
      start(std::move(job));
      continue;
    }
    std::vector<pollfd> outputs;
    for (const Worker& worker : running_)
      outputs.push_back({worker.process->descriptor(), POLLIN, 0});
    poll(outputs.data(), outputs.size(), kWatchInterval.count());
    auto worker = running_.begin();
    for (const pollfd& output : outputs) {
      auto bytes = output.revents != 0 ? worker->process->collect() : std::nullopt;
      if (bytes) finish(std::move(*worker), std::move(*bytes));
      worker = bytes ? running_.erase(worker) : std::next(worker);
    }
    if (std::chrono::steady_clock::now() < nextWatch) continue;
    nextWatch = std::chrono::steady_clock::now() + kWatchInterval;
    for (Worker& each : running_) enforceLimits(each);
  }
}

void WorkerPool::start(Job job) {
  auto process = std::make_unique<ChildProcess>([&] {
    prepareWorker(limits_);
    return job.work();
  });
  if (process->id() > 0) {
    running_.push_back({std::move(job), std::move(process), std::chrono::steady_clock::now()});
    return;
  }
  if (running_.empty()) return job.done(*process->collect());
  capacity_ = running_.size();  // The system allows no more at once.
  addFirst(std::move(job));
}

void WorkerPool::enforceLimits(Worker& worker) const {
  const auto patience = std::chrono::seconds(limits_.seconds) * kWallClockFactor;
  if (limits_.megabytes != 0 && privateMegabytes(worker.process->id()) > limits_.megabytes) {
    worker.stopReason =
        "it needed more than the memory limit of " + std::to_string(limits_.megabytes) + " MB";
  } else if (limits_.seconds != 0 && std::chrono::steady_clock::now() - worker.started > patience) {
    worker.stopReason = "it made no progress within the time limit";
  }
  if (!worker.stopReason.empty()) kill(worker.process->id(), SIGKILL);
}

void WorkerPool::finish(Worker worker, llvm::Expected<std::string> bytes) const {
  std::string reason = worker.stopReason;
  if (worker.process->wasEndedBy(SIGXCPU))
    reason = "it took longer than the time limit of " + std::to_string(limits_.seconds) + " s";
  if (bytes || reason.empty()) return worker.job.done(std::move(bytes));
  llvm::consumeError(bytes.takeError());
  worker.job.done(llvm::createStringError(reason));
}

}  // namespace crl
