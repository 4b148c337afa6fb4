#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>

#include "frontend/source/statement_site.h"

namespace clang {
class Expr;
class IfStmt;
}  // namespace clang

namespace crl {

/// A read-modify-write that is written with plain operators.
struct PlainUpdate {
  llvm::StringRef operation;  ///< As in the name of CUDA's atomic: "Add", "Max".
  const clang::Expr* target = nullptr;
  const clang::Expr* operand = nullptr;  ///< Null for the 1 of an increment or a decrement.
  const clang::IfStmt* check = nullptr;  ///< The `if` of a check-then-store.
};

/// Recognises `x op= v`, `x++`, `x = x op v`, `x = max(x, v)` and `if (v > x) x = v`.
std::optional<PlainUpdate> plainUpdateOf(const clang::Expr& store, const StatementSite& site,
                                         const clang::ASTContext& context);

/// Whether two expressions are the same but for parentheses and implicit conversions around them.
bool spelledAlike(const clang::Expr& a, const clang::Expr& b, const clang::ASTContext& context);

}  // namespace crl
