#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>

// Lookups on declarations that Clang has no single call for.

namespace crl {

/// Empty for an operator, a constructor or anything unnamed, on which `getName` would assert.
inline llvm::StringRef identifierOf(const clang::NamedDecl& declaration) {
  return declaration.getIdentifier() != nullptr ? declaration.getName() : "";
}

/// Each `operator()` that `record` itself declares.
inline clang::DeclContextLookupResult callOperatorsOf(const clang::CXXRecordDecl& record) {
  return record.lookup(record.getASTContext().DeclarationNames.getCXXOperatorName(clang::OO_Call));
}

}  // namespace crl
