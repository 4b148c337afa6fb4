#include "project/workers/dependency.h"

#include <llvm/Support/xxhash.h>
#include <sys/stat.h>

#include <ctime>

#include "files/open_buffers.h"
#include "files/paths.h"
#include "project/workers/archive.h"

namespace crl {
namespace {

/// A file this fresh could change again within one tick of its file system's clock.
constexpr std::time_t kSettlingSeconds = 3;

}  // namespace

std::uint64_t hashContent(llvm::StringRef realPath, llvm::StringRef bytes) {
  return llvm::xxh3_64bits(archive::bytesOf(llvm::xxh3_64bits(realPath), llvm::xxh3_64bits(bytes)));
}

Dependency inspect(const std::string& path) {
  if (openBufferOf(path)) return {path, Dependency::Kind::File};
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {path, Dependency::Kind::Missing};
  if (S_ISDIR(status.st_mode)) return {path, Dependency::Kind::Directory};
  if (status.st_ctime + kSettlingSeconds > std::time(nullptr))
    return {path, Dependency::Kind::File};
  // The time of the last status change is the one that no program can set back.
  const std::string stamp =
      archive::bytesOf(status.st_dev, status.st_ino, status.st_size, status.st_mtime,
                       status.st_ctime, status.st_ctim.tv_nsec);
  return {path, Dependency::Kind::File, 0, llvm::xxh3_64bits(stamp)};
}

bool DependencyChecker::holds(const Dependency& dependency) {
  const auto [entry, isNew] = seen_.try_emplace(dependency.path);
  Dependency& now = entry->second;
  if (isNew) now = inspect(dependency.path);
  if (now.kind != dependency.kind) return false;
  if (now.kind != Dependency::Kind::File || (now.stamp != 0 && now.stamp == dependency.stamp)) {
    return true;
  }
  if (now.content == 0) {
    const auto buffer = readBytes(now.path);
    if (buffer) now.content = hashContent(realPath(now.path), (*buffer)->getBuffer());
  }
  return now.content == dependency.content;
}

}  // namespace crl
