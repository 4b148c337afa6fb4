#pragma once

#include <optional>

#include "model/finding.h"

namespace clang {
class ASTContext;
class Stmt;
}  // namespace clang

namespace crl {

/// The edit that makes a racing update atomic, where CUDA has such an atomic. It has a doubt
/// unless it is certain to compile and to keep what one thread computes.
/// `statement` is the assignment, increment or decrement.
std::optional<Fix> suggestAtomic(const clang::Stmt& statement, const clang::ASTContext& context);

}  // namespace crl
