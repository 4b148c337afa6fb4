#pragma once

#include <llvm/ADT/STLExtras.h>

#include <set>
#include <string>
#include <vector>

#include "model/location.h"

namespace crl {

/// The kernels that an edit bears on. A run with a focus is an editor's quick check: it analyses
/// only these, in one unit and for its usual architecture, and does not follow streams.
struct Focus {
  std::set<std::string> names;
  std::vector<Location> places;  ///< Whole lines. They cover the kernels that are written there.

  bool covers(const std::string& name, const Location& at) const {
    return names.contains(name) || llvm::any_of(places, [&](const Location& place) {
             return place.file == at.file && place.line <= at.line && at.line <= place.endLine;
           });
  }
};

}  // namespace crl
