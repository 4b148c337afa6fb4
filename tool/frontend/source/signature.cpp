#include "frontend/source/signature.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Decl.h>

namespace crl {

std::string signatureOf(const clang::FunctionDecl& function) {
  clang::PrintingPolicy policy = function.getASTContext().getPrintingPolicy();
  policy.PrintAsCanonical = true;
  std::string text;
  llvm::raw_string_ostream stream(text);
  function.getNameForDiagnostic(stream, policy, /*Qualified=*/true);
  function.getType().getCanonicalType().print(stream, policy);
  return text;
}

}  // namespace crl
