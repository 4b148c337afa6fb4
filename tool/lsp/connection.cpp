#include "lsp/connection.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

#include "files/printable.h"

namespace crl {
namespace {

int takeStandardOutput() {
  const int descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  return descriptor;
}

}  // namespace

/// LLVM's reader, with other work between the messages. So the server needs no thread, and can
/// fork.
class Connection::Input : public llvm::lsp::JSONTransportInput {
 public:
  Input(std::function<void()> wait, std::string& latest) : wait_(std::move(wait)), latest_(latest) {
    // A message that waited in a buffer would not make the descriptor readable.
    std::ignore = std::setvbuf(stdin, nullptr, _IONBF, 0);
  }

  bool hasError() const override { return file_.hasError(); }
  bool isEndOfInput() const override { return file_.isEndOfInput(); }
  llvm::LogicalResult readDelimitedMessage(std::string& /*json*/) override {
    return llvm::failure();
  }
  llvm::LogicalResult readStandardMessage(std::string& json) override {
    wait_();
    if (file_.readStandardMessage(json).failed()) return llvm::failure();
    latest_ = json = validUtf8(json);  // Some editors pass on the Latin-1 of a comment.
    return llvm::success();
  }

 private:
  llvm::lsp::JSONTransportInputOverFile file_{stdin};
  std::function<void()> wait_;
  std::string& latest_;
};

Connection::Connection(std::function<void()> waitForInput)
    : output_(takeStandardOutput(), /*shouldClose=*/false),
      transport_(std::make_unique<Input>(std::move(waitForInput), latest_), output_),
      handlers_(transport_) {}

void Connection::run() {
  // The transport stops without an error both at `exit` and at JSON that is no message.
  const auto isAtExit = [&] {
    const auto message = llvm::expectedToOptional(llvm::json::parse(latest_));
    return message && message->getAsObject() &&
           message->getAsObject()->getString("method") == "exit";
  };
  while (!llvm::errorToBool(transport_.run(handlers_)) && !isAtExit()) {
  }
  output_.clear_error();  // The editor may have stopped listening first.
}

}  // namespace crl
