#pragma once

#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/StringMap.h>

#include "frontend/census/census.h"

namespace clang {
class Sema;
}

namespace crl::executor {

/// Plausible arguments for a kernel's template, and for those that launch it.
class TemplateArguments {
 public:
  /// They differ in their flags, enumerators and small counts. The first two set all flags alike.
  static constexpr int kVariants = 4;

  TemplateArguments(const clang::FunctionTemplateDecl& kernel, llvm::ArrayRef<Kernel> kernels,
                    clang::Sema& sema);

  /// Offers declarations of instances, with other types and sizes, until one `isTaken`. Returns
  /// whether one is.
  bool search(clang::FunctionTemplateDecl& generic, int variant,
              llvm::function_ref<bool(clang::FunctionDecl&)> isTaken) const;

 private:
  struct Choice {
    int variant;
    std::size_t attempt;
    clang::QualType element;
    std::int64_t size;
    bool followsPrecedent = false;
  };

  std::optional<clang::TemplateArgumentLoc> guess(const clang::NamedDecl& parameter,
                                                  const Choice& choice, int& flags) const;
  clang::FunctionDecl* declare(clang::FunctionTemplateDecl& generic, const Choice& choice) const;

  clang::Sema& sema_;
  llvm::SmallVector<clang::QualType> elements_;
  /// By the name of a parameter, the only types that the kernel's traits are defined for.
  llvm::StringMap<llvm::SmallVector<clang::QualType>> admitted_;
  /// By name, the numbers of the instance in the program whose template is most like the kernel's.
  llvm::StringMap<std::int64_t> precedent_;
};

}  // namespace crl::executor
