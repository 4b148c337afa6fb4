#pragma once

#include <llvm/Support/MemoryBuffer.h>
#include <memory>
#include <optional>
#include <string>
#include <vector>
#include "project/workers/dependency.h"

namespace crl {

/// Bytes that a worker made, with the files that it made them from.
class WorkerResult {
 public:
  static std::string pack(llvm::StringRef data, const std::vector<Dependency>& dependencies);
  /// Nothing if the bytes are cut short or damaged.
  static std::optional<WorkerResult> unpack(std::unique_ptr<llvm::MemoryBuffer> packed);

  llvm::StringRef packed() const { return buffer_->getBuffer(); }
  llvm::StringRef data() const { return content_; }
  const std::vector<Dependency>& dependencies() const { return inputs_; }
  /// Changes with the content of any input.
  std::uint64_t inputDigest() const;

 private:
  std::unique_ptr<llvm::MemoryBuffer> buffer_;
  llvm::StringRef content_;
  std::vector<Dependency> inputs_;
};

}  // namespace crl
