#pragma once

#include "files/source_text.h"
#include "project/setup/focus.h"

namespace crl {

/// The one run of lines in which two versions of a file differ. Ends are one past the last line.
struct LineChange {
  LineChange(const SourceText& before, const SourceText& after);

  /// Takes a location in the earlier version to the later one. False if its lines have changed.
  bool move(Location& location) const;

  unsigned first = 1;
  unsigned endBefore = 1;
  unsigned endAfter = 1;
};

/// The kernels that a change bears on, as far as the names in the file's later `text` show.
Focus focusOf(const LineChange& change, const std::string& path, const SourceText& text);

}  // namespace crl
