#include "project/shared_objects.h"

#include <clang/AST/Attr.h>
#include <clang/AST/Decl.h>

namespace crl {
namespace {

constexpr llvm::StringRef kDisguise = "cuda-race-lint.shared";

auto variablesOf(clang::DeclContext& scope) {
  return llvm::map_range(
      llvm::make_filter_range(scope.isFileContext() ? scope.noload_decls() : scope.decls(),
                              llvm::IsaPred<clang::VarDecl>),
      llvm::CastTo<clang::VarDecl>);
}

}  // namespace

void SharedObjects::noteRejection(clang::Decl& scope) {
  for (clang::VarDecl* variable : variablesOf(*llvm::cast<clang::DeclContext>(&scope))) {
    if (variable->hasAttr<clang::CUDASharedAttr>()) rejected_ = variable;
  }
}

void SharedObjects::revive() { std::exchange(rejected_, nullptr)->setInvalidDecl(false); }

void SharedObjects::disguiseTemplates() {
  for (clang::FunctionDecl* pattern : std::exchange(patterns_, {})) {
    clang::ASTContext& context = pattern->getASTContext();
    for (clang::VarDecl* variable : variablesOf(*pattern)) {
      if (!variable->hasAttr<clang::CUDASharedAttr>() || variable->hasExternalStorage() ||
          variable->getType()->getBaseElementTypeUnsafe()->isScalarType()) {
        continue;
      }
      variable->dropAttr<clang::CUDASharedAttr>();
      variable->addAttr(clang::CUDADeviceAttr::CreateImplicit(context));
      variable->addAttr(clang::AnnotateAttr::CreateImplicit(context, kDisguise, nullptr, 0));
      disguised_.push_back(pattern);
    }
  }
}

void SharedObjects::unmask(clang::FunctionDecl& function) {
  for (clang::VarDecl* variable : variablesOf(function)) {
    const auto isDisguise = [](const auto* mark) { return mark->getAnnotation() == kDisguise; };
    if (llvm::none_of(variable->specific_attrs<clang::AnnotateAttr>(), isDisguise)) continue;
    variable->dropAttrs<clang::CUDADeviceAttr, clang::AnnotateAttr>();
    variable->addAttr(clang::CUDASharedAttr::CreateImplicit(variable->getASTContext()));
  }
}

}  // namespace crl
