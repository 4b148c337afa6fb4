#include "project/workers/worker_result.h"
#include <llvm/Support/xxhash.h>
#include <cstring>
#include "project/workers/archive.h"

namespace crl {

// A checksum, the data's size, the data, and the dependencies. So the data is aligned, and can be
// used where it lies.
std::string WorkerResult::pack(llvm::StringRef data, const std::vector<Dependency>& dependencies) {
  std::string bytes = archive::bytesOf(std::uint64_t{0}, data.size());
  bytes += data;
  archive::write(bytes, dependencies);
  const std::uint64_t checksum = llvm::xxh3_64bits(llvm::StringRef(bytes).substr(sizeof checksum));
  std::memcpy(bytes.data(), &checksum, sizeof checksum);
  return bytes;
}

std::optional<WorkerResult> WorkerResult::unpack(std::unique_ptr<llvm::MemoryBuffer> packed) {
  llvm::StringRef rest = packed->getBuffer();
  std::uint64_t checksum = 0;
  std::size_t size = 0;
  if (!archive::read(rest, checksum) || checksum != llvm::xxh3_64bits(rest) ||
      !archive::read(rest, size)) {
    return std::nullopt;
  }
  WorkerResult result;
  result.buffer_ = std::move(packed);
  result.content_ = rest.take_front(size);
  rest = rest.substr(size);
  if (!archive::read(rest, result.inputs_)) return std::nullopt;
  return result;
}

std::uint64_t WorkerResult::inputDigest() const {
  std::string bytes;
  for (const Dependency& input : inputs_)
    archive::write(bytes, std::tie(input.path, input.content));
  return llvm::xxh3_64bits(bytes);
}

}  // namespace crl
