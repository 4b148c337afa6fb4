#include "project/workers/cache.h"

#include <clang/Basic/Version.h>
#include <dlfcn.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/xxhash.h>

#include "project/workers/archive.h"

namespace crl {

Cache::Cache(std::string directory, std::string producer, std::uint64_t capacity)
    : directory_(std::move(directory)), producer_(std::move(producer)), capacity_(capacity) {}

std::string Cache::defaultDirectory() {
  llvm::SmallString<128> path;
  return llvm::sys::path::cache_directory(path) ? (path + "/cuda-race-lint").str() : "";
}

std::string Cache::thisBuild() {
  const auto executable = llvm::MemoryBuffer::getFile("/proc/self/exe", false, false);
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&clang::getClangFullVersion), &library);
  llvm::sys::fs::file_status status;
  if (library.dli_fname) std::ignore = llvm::sys::fs::status(library.dli_fname, status);
  return archive::bytesOf(executable ? llvm::xxh3_64bits((*executable)->getBuffer()) : 0,
                          clang::getClangFullVersion(), status.getSize(),
                          llvm::sys::toTimeT(status.getLastModificationTime()));
}

std::string Cache::pathOf(llvm::StringRef recipe) const {
  llvm::BLAKE3 hash;
  hash.update(producer_);
  hash.update(recipe);
  // Pruning deletes files with this prefix, and no others.
  return directory_ + "/llvmcache-" + llvm::toHex(hash.final<16>(), /*LowerCase=*/true);
}

std::optional<WorkerResult> Cache::read(llvm::StringRef recipe) const {
  if (!isOn()) return std::nullopt;
  auto buffer = llvm::MemoryBuffer::getFile(pathOf(recipe), false, false);
  return buffer ? WorkerResult::unpack(std::move(*buffer)) : std::nullopt;
}

std::optional<Cache::Outdated> Cache::loadOutdated(llvm::StringRef recipe) {
  std::optional<WorkerResult> result = read(recipe);
  if (!result) return std::nullopt;
  std::vector<std::string> edited;
  for (const Dependency& dependency : result->dependencies()) {
    if (checker_.holds(dependency)) continue;
    if (dependency.kind != Dependency::Kind::File) return std::nullopt;
    edited.push_back(dependency.path);
  }
  return Outdated{std::move(*result), std::move(edited)};
}

std::optional<WorkerResult> Cache::load(llvm::StringRef recipe) {
  std::optional<WorkerResult> result = read(recipe);
  const auto holds = [&](const Dependency& dependency) { return checker_.holds(dependency); };
  if (!result || !llvm::all_of(result->dependencies(), holds)) return std::nullopt;
  return result;
}

bool Cache::hasEntry(llvm::StringRef recipe) const {
  return isOn() && llvm::sys::fs::exists(pathOf(recipe));
}

void Cache::store(llvm::StringRef recipe, const WorkerResult& result) {
  if (!isOn() || llvm::sys::fs::create_directories(directory_)) return;
  bytesStored_ += result.packed().size();
  // In one step, but without waiting for the disk: the checksum catches what a power cut leaves.
  llvm::consumeError(llvm::writeToOutput(pathOf(recipe), [&](llvm::raw_ostream& stream) {
    auto& file = static_cast<llvm::raw_fd_ostream&>(stream);
    file << result.packed();
    file.flush();
    const std::error_code error = file.error();
    file.clear_error();  // Or a full disk would end the process.
    return llvm::errorCodeToError(error);
  }));
}

void Cache::prune() const {
  if (bytesStored_ == 0) return;
  // Room for several large trees, and for a branch that rests a while.
  constexpr std::uint64_t kMostFiles = 100'000;
  constexpr std::chrono::days kLifetime(30);
  llvm::CachePruningPolicy policy;
  policy.MaxSizeBytes = capacity_;
  policy.MaxSizeFiles = kMostFiles;
  policy.Expiration = kLifetime;
  // Listing the folder would slow down the run after a small edit, so such a run seldom does.
  constexpr std::uint64_t kSmallEditsThatFit = 1024;
  if (bytesStored_ > capacity_ / kSmallEditsThatFit) policy.Interval = std::chrono::seconds(0);
  llvm::pruneCache(directory_, policy);
}

}  // namespace crl
