#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>
#include <sys/types.h>

#include <optional>
#include <string>

namespace crl {

/// Work in a forked process, which this one need not wait for. That process ends when this object
/// is destroyed, and when this process ends in any way.
class ChildProcess {
 public:
  explicit ChildProcess(llvm::function_ref<std::string()> work);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  /// Negative if it could not start, and after it has ended.
  pid_t id() const { return process_; }
  /// Gets readable when `collect` has something to do. Negative if it could not start.
  int descriptor() const { return output_; }

  /// Does not block. Gives the work's bytes, or why there are none, once it has ended.
  std::optional<llvm::Expected<std::string>> collect();
  bool wasEndedBy(int signal) const;

 private:
  pid_t process_ = -1;
  int output_ = -1;
  int status_ = 0;
  std::string bytes_;
  std::string failure_;
};

}  // namespace crl
