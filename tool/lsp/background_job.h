#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>
#include <sys/types.h>

#include <optional>
#include <string>

namespace crl {

/// Work in a forked process, which this one need not wait for. Destroying it ends that process,
/// and the workers that it has started.
class BackgroundJob {
 public:
  explicit BackgroundJob(llvm::function_ref<std::string()> work);
  BackgroundJob(const BackgroundJob&) = delete;
  BackgroundJob& operator=(const BackgroundJob&) = delete;
  ~BackgroundJob();

  /// Gets readable when `collect` has something to do. Negative if the job could not start.
  int descriptor() const { return output_; }

  /// Does not block. Gives the work's bytes, or why there are none, once it has ended.
  std::optional<llvm::Expected<std::string>> collect();

 private:
  pid_t process_ = -1;
  int output_ = -1;
  std::string bytes_;
  std::string failure_;
};

}  // namespace crl
