#pragma once

#include <clang/AST/ExprCXX.h>
#include <llvm/ADT/SetVector.h>

// What the census asks of single declarations and statements.

namespace crl {

using Functions = llvm::SmallSetVector<const clang::FunctionDecl*, 4>;
using Statements = llvm::SmallVector<const clang::Stmt*, 8>;

/// It is declared outside the system headers.
bool isUsers(const clang::Decl& declaration);
/// A kernel, or a function that only device code can call.
bool runsOnDevice(const clang::FunctionDecl& function);
/// Its author has marked it `__device__`. Clang adds the mark to lambdas and constexpr functions.
bool isMarkedForDevice(const clang::FunctionDecl& function);
/// Other units can call it without having its body.
bool isExported(const clang::FunctionDecl& function);

/// The template that `function` is an instance of, or else itself.
const clang::FunctionDecl& asWritten(const clang::FunctionDecl& function);
/// It is the user's, and has a body in this unit or a template to make one from.
bool hasUsersBody(const clang::FunctionDecl& function);

/// A function's body, and a constructor's initialisers.
Statements codeOf(const clang::FunctionDecl& function);
/// The parts of `node` that may run when it does. A lambda's body is a function of its own.
Statements partsOf(const clang::Stmt& node);

/// The function that a call or a construction names; else null.
const clang::FunctionDecl* calleeOf(const clang::Stmt& node);
/// A function of the CUDA runtime whose name starts with `prefix`.
bool isRuntimeCall(const clang::FunctionDecl& callee, llvm::StringRef prefix);
/// The name of the outermost namespace around a declaration, or an empty one.
llvm::StringRef libraryOf(const clang::Decl& declaration);
/// It is in another outermost namespace than `user`, and in another file.
bool isOfOtherLibrary(const clang::Decl& declaration, const clang::Decl& user);
/// `<<<...>>>`, or a call of the runtime that launches a kernel or adds it to a graph.
bool isLaunch(const clang::Stmt& node);
/// A function; the instances of a template; or the template, if its instances were never made.
Functions bodiesOf(const clang::Decl& declaration);
Functions bodiesOf(const clang::LambdaExpr& lambda);
/// "'thrust::for_each'", or a phrase for a callee that has no name.
std::string describeCallee(const clang::Stmt& call);

}  // namespace crl
