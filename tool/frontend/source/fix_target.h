#pragma once

namespace clang {
class Expr;
class FunctionDecl;
}  // namespace clang

namespace crl {

/// Whether the lvalue is surely aligned and outside the thread's own memory, as an atomic needs it.
/// A helper's parameter may lead there at another call.
bool isSharedOrGlobal(const clang::Expr& target, const clang::FunctionDecl& function);

}  // namespace crl
