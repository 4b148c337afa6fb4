#include "frontend/source/shared_variable.h"

#include <clang/AST/Attr.h>
#include <clang/AST/Decl.h>

namespace crl {
namespace {

constexpr llvm::StringRef kDisguise = "cuda-race-lint.shared";

}  // namespace

void disguiseShared(clang::VarDecl& variable) {
  clang::ASTContext& context = variable.getASTContext();
  variable.dropAttr<clang::CUDASharedAttr>();
  variable.addAttr(clang::CUDADeviceAttr::CreateImplicit(context));
  variable.addAttr(clang::AnnotateAttr::CreateImplicit(context, kDisguise, nullptr, 0));
}

bool isShared(const clang::VarDecl& variable) {
  const auto isDisguise = [](const auto* mark) { return mark->getAnnotation() == kDisguise; };
  return variable.hasAttr<clang::CUDASharedAttr>() ||
         llvm::any_of(variable.specific_attrs<clang::AnnotateAttr>(), isDisguise);
}

}  // namespace crl
