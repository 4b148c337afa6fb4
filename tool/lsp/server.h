#pragma once

#include <optional>
#include <string>

#include "lsp/check.h"

namespace crl {

/// Speaks the Language Server Protocol on standard input and output. `projectFile` is the one that
/// the user named, or empty if none is to be read. Returns whether the editor shut it down in
/// order.
bool serve(Linter linter, std::optional<std::string> projectFile);

}  // namespace crl
