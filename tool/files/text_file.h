#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace crl {

inline constexpr llvm::StringLiteral kByteOrderMark = "\xEF\xBB\xBF";

/// Why these bytes cannot be read as text, and what to do about it; or empty.
llvm::StringRef whyNotText(llvm::StringRef bytes);

/// The text of a file, without its byte-order mark.
llvm::Expected<std::string> readTextFile(const std::string& path);

/// Whether it is "-" for standard output, a device or a pipe.
bool isStream(const std::string& path);

/// Replaces a file in one step, so that a failure leaves the old one. It keeps the file's mode and
/// follows symbolic links. A stream is written in place.
llvm::Error replaceFile(const std::string& path, llvm::StringRef contents);

}  // namespace crl
