#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "project/workers/worker_result.h"

namespace crl {

/// Products on disk, shared between runs, also those at the same time. A folder that cannot be
/// read or written costs time and nothing else.
class Cache {
 public:
  static constexpr std::uint64_t kDefaultCapacity = std::uint64_t{1} << 30;

  /// An empty `directory` turns the cache off. `producer` tells builds of the tool apart.
  Cache(std::string directory, std::string producer, std::uint64_t capacity = kDefaultCapacity);

  /// Below the user's cache folder.
  static std::string defaultDirectory();
  /// Changes with the executable and with the Clang library that it has loaded.
  static std::string thisBuild();

  bool isOn() const { return !directory_.empty(); }
  /// `recipe` holds all that a product depends on apart from files.
  std::optional<WorkerResult> load(llvm::StringRef recipe);
  /// An entry that is out of date only in the contents of files, with their paths.
  struct Outdated {
    WorkerResult result;
    std::vector<std::string> editedFiles;
  };
  std::optional<Outdated> loadOutdated(llvm::StringRef recipe);
  /// Whether there is a product, up to date or not.
  bool hasEntry(llvm::StringRef recipe) const;
  void store(llvm::StringRef recipe, const WorkerResult& result);
  /// Evicts the entries that were used least recently, down to the capacity.
  void prune() const;

 private:
  std::string pathOf(llvm::StringRef recipe) const;
  std::optional<WorkerResult> read(llvm::StringRef recipe) const;

  std::string directory_;
  std::string producer_;
  std::uint64_t capacity_;
  std::uint64_t bytesStored_ = 0;
  DependencyChecker checker_;
};

}  // namespace crl
