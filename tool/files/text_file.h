#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace crl {

inline constexpr llvm::StringLiteral kByteOrderMark = "\xEF\xBB\xBF";

/// The text of a file, without its byte-order mark. UTF-16 is an error that says so.
llvm::Expected<std::string> readTextFile(const std::string& path);

/// Replaces a file in one step, so that a failure leaves the old one. It keeps the file's mode and
/// follows symbolic links. "-" is standard output, and devices and pipes are written in place.
llvm::Error replaceFile(const std::string& path, llvm::StringRef contents);

/// `path` as seen from `directory`. Both are absolute.
std::string relativePath(const std::string& path, const std::string& directory);

/// Absolute, with the symbolic links resolved in the part that exists.
std::string realPath(const std::string& path);

}  // namespace crl
