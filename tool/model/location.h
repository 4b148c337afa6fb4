#pragma once

#include <compare>
#include <string>

namespace crl {

/// A range in the user's code. Lines and columns start at 1, columns count bytes, and the end is
/// one past the last byte.
struct Location {
  std::string file;  ///< Absolute, with symbolic links resolved.
  unsigned line = 0;
  unsigned column = 0;
  unsigned endLine = 0;
  unsigned endColumn = 0;

  auto operator<=>(const Location&) const = default;
};

}  // namespace crl
