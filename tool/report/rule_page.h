#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

#include "model/store_class.h"

namespace crl {

/// The Markdown of `rules/<name>.md`, which is built into the program.
llvm::StringRef pageOf(Rule rule);

/// The paragraph under the page's title, on one line.
std::string summaryOf(Rule rule);

}  // namespace crl
