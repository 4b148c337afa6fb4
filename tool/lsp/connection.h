#pragma once

#include <llvm/Support/LSP/Transport.h>

#include <functional>

namespace crl {

/// The protocol's messages on standard input and output. Nothing else can write to that output
/// afterwards: it goes to standard error.
class Connection {
 public:
  /// `waitForInput` runs before each message is read, and returns when standard input is readable.
  explicit Connection(std::function<void()> waitForInput);

  llvm::lsp::JSONTransport& transport() { return transport_; }
  llvm::lsp::MessageHandler& handlers() { return handlers_; }

  /// Until the editor says `exit` or goes away. A message that makes no sense is passed over.
  void run();

 private:
  class Input;

  std::string latest_;  ///< The message that was read last.
  llvm::raw_fd_ostream output_;
  llvm::lsp::JSONTransport transport_;
  llvm::lsp::MessageHandler handlers_;
};

}  // namespace crl
