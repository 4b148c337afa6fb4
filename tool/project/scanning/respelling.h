#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace crl {

struct Respelling {
  std::string text;
  std::vector<std::size_t> insertions;  ///< The offsets in `text` of the bytes that were added.
};

/// Rewrites what nvcc reads and Clang does not, such as `<< <a, b>> >` or `%laneid` in an asm, and
/// makes tests of `__NVCC__` hold. All keeps its line. A NUL has to follow the text.
Respelling respellForClang(llvm::StringRef text);

}  // namespace crl
