#pragma once

#include "frontend/census/census.h"

namespace crl {

/// What the text of a unit's host code shows of its use of streams.
class StreamCode {
 public:
  explicit StreamCode(const Census& census) : census_(census) {}

  /// The functions that lead to code which lets work overlap. Callers come before their callees.
  /// Each comes with whether some of that code is in the unit's own file.
  llvm::MapVector<const clang::FunctionDecl*, bool> entryPoints();

  /// Whether it may queue work or wait for some, also through code out of sight.
  bool mayUseStreams(const clang::Stmt& code);
  bool mayUseStreams(const clang::FunctionDecl& function);
  /// The functions of other units that this one's overlapping work may go through.
  Functions foreignLaunchers();

 private:
  const Census& census_;
  llvm::DenseMap<const clang::FunctionDecl*, bool> usesStreams_;
};

/// Whether a container of the standard library's runs a destructor or a deleter of the user's.
bool mayRunCodeOnRelease(clang::QualType container);

bool takesStream(const clang::FunctionDecl& function);

/// Whether a wait for the kernel before it may be in this kernel's text, for any architecture.
bool mayNameDependencyWait(const clang::FunctionDecl& kernel);

bool startsWithAny(llvm::StringRef name, llvm::ArrayRef<llvm::StringRef> prefixes);

/// Without a call of such a function of the runtime's, or two streams, all work is in one order.
bool letsWorkOverlap(llvm::StringRef name);

/// A function's name without the suffix of its per-thread form or of its version.
llvm::StringRef runtimeName(llvm::StringRef name);

}  // namespace crl
