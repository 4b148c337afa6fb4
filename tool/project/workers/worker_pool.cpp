#include "project/workers/worker_pool.h"

#include <fcntl.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/Threading.h>
#include <llvm/Support/raw_ostream.h>
#include <malloc.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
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

[[noreturn]] void work(const WorkerPool::Job& job, int output, pid_t parent, Limits limits) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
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
  llvm::raw_fd_ostream stream(output, /*shouldClose=*/false, /*unbuffered=*/true);
  stream << job.work();
  _exit(stream.has_error() ? 1 : 0);
}

/// Without mapped files, which the workers share.
std::size_t privateMegabytes(pid_t process) {
  std::size_t total = 0;
  std::size_t resident = 0;
  std::size_t shared = 0;
  std::ifstream("/proc/" + std::to_string(process) + "/statm") >> total >> resident >> shared;
  return (resident - std::min(shared, resident)) * getpagesize() >> 20;
}

/// False at the end of the output.
bool receive(int descriptor, std::string& bytes) {
  std::array<char, 1 << 16> block;
  const ssize_t size =
      llvm::sys::RetryAfterSignal(-1, ::read, descriptor, block.data(), block.size());
  if (size > 0) bytes.append(block.data(), size);
  return size > 0;
}

}  // namespace

WorkerPool::WorkerPool(unsigned workers, Limits limits)
    : capacity_(llvm::hardware_concurrency(workers).compute_thread_count()), limits_(limits) {
  // If whoever started us ignores it, the kernel would throw away the workers' exit status.
  std::ignore = std::signal(SIGCHLD, SIG_DFL);
}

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
    for (const Worker& worker : running_) outputs.push_back({worker.output, POLLIN, 0});
    poll(outputs.data(), outputs.size(), kWatchInterval.count());
    auto worker = running_.begin();
    for (const pollfd& output : outputs) {
      if (output.revents == 0 || receive(output.fd, worker->bytes)) {
        ++worker;
      } else {
        finish(std::move(*worker));
        worker = running_.erase(worker);
      }
    }
    if (std::chrono::steady_clock::now() < nextWatch) continue;
    nextWatch = std::chrono::steady_clock::now() + kWatchInterval;
    for (Worker& each : running_) enforceLimits(each);
  }
}

void WorkerPool::start(Job job) {
  std::array<int, 2> pipe{-1, -1};
  const pid_t parent = getpid();
  const pid_t process = pipe2(pipe.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (process == 0) work(job, pipe[1], parent, limits_);
  const std::string failure = process < 0 ? llvm::sys::StrError() : "";
  close(pipe[1]);
  if (process > 0) {
    running_.push_back(
        {std::move(job), process, pipe[0], std::chrono::steady_clock::now(), {}, {}});
    return;
  }
  close(pipe[0]);
  if (running_.empty())
    return job.done(llvm::createStringError("no worker could start: " + failure));
  capacity_ = running_.size();  // The system allows no more at once.
  addFirst(std::move(job));
}

void WorkerPool::enforceLimits(Worker& worker) const {
  const auto patience = std::chrono::seconds(limits_.seconds) * kWallClockFactor;
  if (limits_.megabytes != 0 && privateMegabytes(worker.process) > limits_.megabytes) {
    worker.stopReason =
        "it needed more than the memory limit of " + std::to_string(limits_.megabytes) + " MB";
  } else if (limits_.seconds != 0 && std::chrono::steady_clock::now() - worker.started > patience) {
    worker.stopReason = "it made no progress within the time limit";
  }
  if (!worker.stopReason.empty()) kill(worker.process, SIGKILL);
}

void WorkerPool::finish(Worker worker) const {
  close(worker.output);
  int status = 0;
  llvm::sys::RetryAfterSignal(-1, ::waitpid, worker.process, &status, 0);
  if (WIFEXITED(status) && WEXITSTATUS(status) == 0)
    return worker.job.done(std::move(worker.bytes));
  std::string reason = worker.stopReason;
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU) {
    reason = "it took longer than the time limit of " + std::to_string(limits_.seconds) + " s";
  } else if (reason.empty()) {
    reason = "its worker crashed (" +
             (WIFSIGNALED(status) ? std::string(strsignal(WTERMSIG(status)))
                                  : "exit status " + std::to_string(WEXITSTATUS(status))) +
             ")";
  }
  worker.job.done(llvm::createStringError(reason));
}

}  // namespace crl
