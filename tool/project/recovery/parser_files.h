#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "model/location.h"
#include "project/scanning/respelling.h"
#include "project/workers/dependency.h"

namespace crl {

/// The disk as Clang sees it in one worker. Each path is read once and remembered as a dependency,
/// the user's files are respelt for Clang, and files that exist only in memory can be added.
class ParserFiles : public llvm::vfs::ProxyFileSystem {
 public:
  explicit ParserFiles(std::vector<std::string> systemDirs);

  /// Where to put the files that exist only in memory.
  static constexpr llvm::StringRef kMemoryDir = "/<cuda-race-lint>";
  /// Returns the file's path. The bytes must outlive the parse; text needs a NUL after it.
  std::string addToMemory(llvm::StringRef name, llvm::StringRef bytes);

  /// As Clang gets it, with a NUL after it. Empty if the file cannot be read.
  llvm::StringRef textOf(const std::string& path);

  /// If it is set before one of the user's files is read, it may add to the lines of that file.
  std::function<void(const std::string& path, Respelling&)> amend;

  std::vector<Dependency> dependencies() const;
  /// Takes a location in the text that Clang saw to the one in the file.
  void restoreColumns(Location& location) const;

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override;
  std::error_code getRealPath(const llvm::Twine& path, llvm::SmallVectorImpl<char>& real) override;
  bool exists(const llvm::Twine& path) override { return static_cast<bool>(status(path)); }

 private:
  struct Node {
    Dependency dependency;
    llvm::ErrorOr<llvm::vfs::Status> status = std::errc::no_such_file_or_directory;
    std::string realPath;
    std::unique_ptr<llvm::MemoryBuffer> content;
  };
  class OpenNode;

  const Node& lookUp(const std::string& path);
  std::error_code read(Node& node);
  bool isSystemFile(llvm::StringRef path) const;
  void setContent(Node& node, std::unique_ptr<llvm::MemoryBuffer> content);
  std::unique_ptr<llvm::MemoryBuffer> respell(const std::string& path, llvm::StringRef text);

  std::vector<std::string> systemDirs_;
  std::map<std::string, Node> nodes_;
  /// The columns of the bytes that respelling added, by real path and line.
  std::map<std::pair<std::string, unsigned>, std::set<unsigned>> insertions_;
};

}  // namespace crl
