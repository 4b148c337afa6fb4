#include "project/recovery/shared_objects.h"

#include <clang/AST/Attr.h>
#include <clang/AST/Decl.h>

#include "frontend/source/shared_variable.h"

namespace crl {
namespace {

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
    for (clang::VarDecl* variable : variablesOf(*pattern)) {
      if (variable->hasAttr<clang::CUDASharedAttr>() && !variable->hasExternalStorage() &&
          !variable->getType()->getBaseElementTypeUnsafe()->isScalarType()) {
        disguiseShared(*variable);
      }
    }
  }
}

}  // namespace crl
