#pragma once

#include <llvm/Support/Error.h>

#include <chrono>
#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <string>

#include "project/setup/request.h"
#include "project/workers/child_process.h"

namespace crl {

/// Runs each job in a forked process of its own, so that a crash or a spent limit costs that job
/// only. Workers die with the process that started them, however it ends.
class WorkerPool {
 public:
  struct Job {
    std::function<std::string()> work;  ///< Runs in the worker.
    /// Runs in this process, with the bytes or with why there are none. It may add jobs.
    std::function<void(llvm::Expected<std::string>)> done;
  };

  /// With 0 `workers` there is one for each core.
  WorkerPool(unsigned workers, Limits limits);

  void add(Job job) { waiting_.push_back(std::move(job)); }
  /// For a job that others wait for.
  void addFirst(Job job) { waiting_.push_front(std::move(job)); }
  /// Returns when no job is left.
  void run();

 private:
  struct Worker {
    Job job;
    std::unique_ptr<ChildProcess> process;
    std::chrono::steady_clock::time_point started;
    std::string stopReason;
  };

  void start(Job job);
  void enforceLimits(Worker& worker) const;
  void finish(Worker worker, llvm::Expected<std::string> bytes) const;

  unsigned capacity_;
  Limits limits_;
  std::deque<Job> waiting_;
  std::list<Worker> running_;
};

}  // namespace crl
