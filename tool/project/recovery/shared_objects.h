#pragma once

#include <vector>

namespace clang {
class Decl;
class FunctionDecl;
class VarDecl;
}  // namespace clang

namespace crl {

/// nvcc takes `__shared__` objects with constructors, such as a `cuda::barrier`, and never runs
/// those. Clang has no option for that: it marks the variable invalid and drops each use. This
/// keeps such variables valid.
class SharedObjects {
 public:
  /// Clang is about to invalidate the newest `__shared__` variable of this function or namespace.
  void noteRejection(clang::Decl& scope);
  /// Undoes that. To be called for each token, so that it happens before the first use.
  void afterToken() {
    if (rejected_) revive();
  }

  /// An instantiation reads no tokens, so a template's variables are disguised instead.
  void noteTemplate(clang::FunctionDecl& pattern) { patterns_.push_back(&pattern); }
  /// To be called once the bodies of the noted templates are complete.
  void disguiseTemplates();

 private:
  void revive();

  clang::VarDecl* rejected_ = nullptr;
  std::vector<clang::FunctionDecl*> patterns_;
};

}  // namespace crl
