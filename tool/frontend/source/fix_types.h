#pragma once

namespace clang {
class ASTContext;
class Expr;
}  // namespace clang

namespace crl {

/// Whether a build with other macros may give the expression another type: it comes from a macro,
/// from a declaration under an `#if` that the expression is not under, or from a type's
/// computation.
bool buildChoosesType(const clang::Expr& expression, const clang::ASTContext& context);

}  // namespace crl
