#pragma once

#include <optional>

#include "model/finding.h"

namespace clang {
class ASTContext;
class Stmt;
}  // namespace clang

namespace crl {

/// The edit that makes a racing update atomic, where it is certain to compile and to keep what
/// one thread computes.
///
/// `store` is the assignment, increment or decrement. With `widenScope` it is instead the call of
/// an atomic whose scope is too narrow.
std::optional<Fix> suggestAtomicFix(const clang::Stmt& store, bool widenScope,
                                    clang::ASTContext& context);

}  // namespace crl
