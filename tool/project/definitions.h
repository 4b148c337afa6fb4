#pragma once

#include <llvm/ADT/StringMap.h>

#include <map>
#include <set>
#include <string>
#include <vector>

namespace crl {

/// Which file's definition of a function a caller is linked to. No build says so here, and a tree
/// may hold many programs with like names, so it goes by the folders.
class Definitions {
 public:
  void addSource(const std::string& path);
  void add(const std::string& signature, const std::string& path) {
    files_[signature].insert(path);
  }

  /// The nearest to the file `user`. There are several where none is nearer.
  std::vector<std::string> filesFor(const std::string& user, const std::string& signature) const;

 private:
  bool holdsMain(llvm::StringRef folder) const;
  bool isInAnotherProgram(const std::string& user, const std::string& definer) const;

  std::map<std::string, std::set<std::string>> files_;  ///< By signature.
  // By folder.
  llvm::StringMap<std::vector<std::string>> sources_;
  mutable llvm::StringMap<bool> holdsMain_;
};

}  // namespace crl
