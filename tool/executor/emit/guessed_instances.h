#pragma once

#include "frontend/census/census.h"

namespace clang {
class Sema;
}

namespace crl::executor {

enum class GuessNeed : std::uint8_t {
  None,
  OtherCode,  ///< Only an instance with code that none has had so far.
  Any,
};

/// What is done with guessed instances.
struct GuessHooks {
  /// Follows an instance of a host template. Returns those of `instances` that it launches.
  llvm::function_ref<Functions(const clang::FunctionDecl& launcher, Functions instances)> follow;
  /// With `isLaunched`, as the last launcher does it. Returns whether it could be run.
  llvm::function_ref<bool(const clang::FunctionDecl& instance, bool isLaunched)> run;
  llvm::function_ref<GuessNeed()> need;
};

/// Offers instances of a kernel's template that Clang accepts. Where a host template launches it,
/// that one's arguments are guessed, since it knows which of the kernel's fit each other and which
/// shape goes with them. Otherwise the kernel's own are.
void guessInstances(const clang::FunctionDecl& written, const Census& census, clang::Sema& sema,
                    const GuessHooks& hooks);

}  // namespace crl::executor
