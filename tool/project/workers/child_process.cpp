#include "project/workers/child_process.h"

#include <fcntl.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/raw_ostream.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <tuple>

namespace crl {

using llvm::sys::RetryAfterSignal;

ChildProcess::ChildProcess(llvm::function_ref<std::string()> work) {
  // If whoever started us ignores it, the kernel would throw away the exit status.
  std::ignore = std::signal(SIGCHLD, SIG_DFL);
  std::array<int, 2> pipe{-1, -1};
  const pid_t parent = getpid();
  process_ = pipe2(pipe.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (process_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(1);
    llvm::raw_fd_ostream stream(pipe[1], /*shouldClose=*/false, /*unbuffered=*/true);
    stream << work();
    _exit(stream.has_error() ? 1 : 0);
  }
  if (process_ < 0) {
    failure_ = "no worker could start: " + llvm::sys::StrError();
    close(std::exchange(pipe[0], -1));
  } else {
    fcntl(pipe[0], F_SETFL, O_NONBLOCK);
  }
  close(pipe[1]);
  output_ = pipe[0];
}

ChildProcess::~ChildProcess() {
  if (process_ > 0) {
    kill(process_, SIGKILL);
    RetryAfterSignal(-1, ::waitpid, process_, nullptr, 0);
  }
  close(output_);
}

std::optional<llvm::Expected<std::string>> ChildProcess::collect() {
  if (process_ < 0) return llvm::createStringError(failure_);
  std::array<char, 1 << 16> block;
  ssize_t size = 0;
  while ((size = RetryAfterSignal(-1, ::read, output_, block.data(), block.size())) > 0)
    bytes_.append(block.data(), size);
  if (size < 0 && errno == EAGAIN) return std::nullopt;

  RetryAfterSignal(-1, ::waitpid, std::exchange(process_, -1), &status_, 0);
  if (WIFEXITED(status_) && WEXITSTATUS(status_) == 0) return std::move(bytes_);
  const std::string how = WIFSIGNALED(status_)
                              ? strsignal(WTERMSIG(status_))
                              : "exit status " + std::to_string(WEXITSTATUS(status_));
  return llvm::createStringError("its worker crashed (" + how + ")");
}

bool ChildProcess::wasEndedBy(int signal) const {
  return WIFSIGNALED(status_) && WTERMSIG(status_) == signal;
}

}  // namespace crl
