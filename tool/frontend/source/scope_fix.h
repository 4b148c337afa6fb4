#pragma once

#include <optional>

#include "model/finding.h"

namespace clang {
class ASTContext;
class Stmt;
}  // namespace clang

namespace crl {

/// The edit that widens the scope of an atomic, given its call, where no other code depends on it.
std::optional<Fix> suggestWiderScope(const clang::Stmt& atomic, const clang::ASTContext& context);

}  // namespace crl
