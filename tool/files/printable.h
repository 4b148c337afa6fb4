#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace crl {

/// Text that is safe to show on one line. As in Clang's messages, a control character becomes
/// `<U+001B>`, and a byte that is not UTF-8 `<E9>`.
std::string printable(llvm::StringRef text);

/// The text with U+FFFD for each byte that is not UTF-8.
std::string validUtf8(llvm::StringRef text);

}  // namespace crl
