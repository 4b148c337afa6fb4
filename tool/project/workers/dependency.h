#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <optional>
#include <string>

namespace crl {

/// What a parse found at one path. A lookup that failed counts too: a header that appears there
/// later would shadow the one that was read.
struct Dependency {
  enum class Kind : std::uint8_t { Missing, Directory, File };

  std::string path;
  Kind kind = Kind::Missing;
  std::uint64_t content = 0;  ///< Of a file, by `hashContent`.
  std::uint64_t stamp = 0;    ///< While this stays the same, so does the content. 0 if unknown.
};

/// Covers the real path too, since reports name it.
std::uint64_t hashContent(llvm::StringRef realPath, llvm::StringRef bytes);

/// The kind and stamp of what is at a path now. Take it before reading the file.
Dependency inspect(const std::string& path);

/// Compares dependencies with the disk, and looks at each path only once.
class DependencyChecker {
 public:
  bool holds(const Dependency& dependency);

 private:
  llvm::StringMap<Dependency> seen_;
};

}  // namespace crl
