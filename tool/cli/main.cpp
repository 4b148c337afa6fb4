#include <csignal>

#include "cli/outputs.h"
#include "cli/run.h"

int main(int argc, char** argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // A file-size limit then fails a write as a full disk does.
  llvm::Expected<crl::Options> options = crl::parseOptions({argv, argv + argc});
  llvm::Expected<crl::ExitStatus> status =
      options ? crl::run(std::move(*options)) : options.takeError();
  if (status) return static_cast<int>(*status);
  llvm::handleAllErrors(status.takeError(), [](const llvm::ErrorInfoBase& error) {
    crl::tell("error: " + error.message());
  });
  return static_cast<int>(crl::ExitStatus::Trouble);
}
