#pragma once

#include "frontend/census/census.h"

namespace crl {

/// The functions from which a chain of uses leads to a launch, or to the name of a kernel.
class Launchers {
 public:
  explicit Launchers(const Census& census);
  /// Those that lead to the `foreign` functions instead.
  Launchers(const Census& census, const Functions& foreign);

  bool contains(const clang::FunctionDecl& function) const;
  /// Those that run with arguments that no call in this unit shows.
  Functions entryPoints() const;
  /// Those that this unit calls, and that other units can call as well.
  Functions openEntryPoints() const;

 private:
  void add(const clang::FunctionDecl* function);
  bool isEntryPoint(const clang::FunctionDecl& function) const;

  const Census& census_;
  Functions launchers_;
};

}  // namespace crl
