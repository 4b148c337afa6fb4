#include "frontend/source/signature.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>

#include "frontend/source/source_location.h"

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

std::string kernelName(const clang::FunctionDecl& function) {
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  if (method == nullptr || !method->isOverloadedOperator()) return function.getNameAsString();
  const clang::CXXRecordDecl& owner = *method->getParent();
  if (!owner.isLambda()) return owner.getNameAsString();
  const auto* maker = llvm::dyn_cast<clang::FunctionDecl>(owner.getDeclContext());
  if (maker == nullptr) return "lambda";
  const std::string outer = kernelName(*maker);
  return outer.starts_with("lambda") ? outer : "lambda in " + outer;
}

Location placeOf(const clang::FunctionDecl& function) {
  return locationOf(function.getLocation(), function.getASTContext());
}

}  // namespace crl
