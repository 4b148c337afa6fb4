#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

#include "model/location.h"

namespace crl {

/// A source line as a terminal shows it, and the cells that a range covers in it.
struct Snippet {
  std::string text;
  std::size_t indent = 0;
  std::size_t width = 1;
};

/// `line` is the first line of `range`. A very long one is cut down to the part around the range.
Snippet snippetOf(llvm::StringRef line, const Location& range);

}  // namespace crl
