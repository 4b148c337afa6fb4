#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

#include "files/text_file.h"

namespace crl {

/// `path` as seen from `directory`, or from the current directory if that is empty. `..` stays,
/// because it may follow a symbolic link.
std::string absolutePath(llvm::StringRef path, llvm::StringRef directory = "");

/// Whether `path` is `directory` or lies below it. Both are absolute.
bool isWithin(llvm::StringRef path, llvm::StringRef directory);

/// How many leading directories two absolute paths share.
std::size_t sharedDepth(llvm::StringRef a, llvm::StringRef b);

/// Relative to the current directory if it lies below that.
std::string displayPath(llvm::StringRef path);

}  // namespace crl
