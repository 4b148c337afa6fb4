#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <string>

namespace crl {

/// `path` as seen from `directory`, or from the current directory if that is empty. `..` stays,
/// because it may follow a symbolic link.
std::string absolutePath(llvm::StringRef path, llvm::StringRef directory = "");

/// `path` as seen from `directory`. Both are absolute.
std::string relativePath(const std::string& path, const std::string& directory);

/// Absolute, with the symbolic links resolved in the part that exists.
std::string realPath(const std::string& path);

llvm::SmallVector<llvm::StringRef> componentsOf(llvm::StringRef path);

/// Whether `path` is `directory` or lies below it. Both are absolute.
bool isWithin(llvm::StringRef path, llvm::StringRef directory);

/// How many leading directories two absolute paths share.
std::size_t sharedDepth(llvm::StringRef a, llvm::StringRef b);

/// Relative to the current directory if it lies below that.
std::string displayPath(llvm::StringRef path);

}  // namespace crl
