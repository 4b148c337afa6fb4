#pragma once

#include <clang/Basic/SourceLocation.h>

#include <string>

#include "model/location.h"

namespace clang {
class ASTContext;
}

namespace crl {

/// Where a token range stands in the user's file. A range within one macro argument maps to where
/// that argument is written, and any other part of a macro to the macro's use. The result is empty
/// for a range that is in no file.
Location locationOf(clang::SourceRange range, const clang::ASTContext& context);

/// The text at `locationOf(range)` for a message: one line of valid UTF-8, shortened if it is long.
std::string textOf(clang::SourceRange range, const clang::ASTContext& context);

/// The inverse of `locationOf`. Invalid when the unit does not include that file.
clang::CharSourceRange rangeOf(const Location& location, const clang::ASTContext& context);

}  // namespace crl
