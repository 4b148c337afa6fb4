#include "frontend/library/library_call.h"

#include <clang/AST/DeclTemplate.h>

namespace crl {

Term LibraryCall::term(std::size_t index) const {
  if (index >= arguments.size()) return thread.run.unknown(key(7), "a missing argument");
  return thread.term(arguments[index]);
}

Operand LibraryCall::pointee(std::size_t index) const {
  if (index >= arguments.size())
    return SymbolicThread::place(term(index), thread.context.IntTy, expression);
  return thread.pointee(arguments[index], expression);
}

Term LibraryCall::addressIn(std::size_t index) const {
  const bool isVariable = callee != nullptr && index < callee->getNumParams() &&
                          index < arguments.size() && arguments[index].isPlace() &&
                          callee->getParamDecl(index)->getType()->isReferenceType();
  return isVariable ? arguments[index].address : pointee(index).address;
}

std::optional<std::int64_t> LibraryCall::templateInteger(unsigned index) const {
  const auto* list = callee != nullptr ? callee->getTemplateSpecializationArgs() : nullptr;
  return list != nullptr ? integerArgument(list->asArray(), index) : std::nullopt;
}

llvm::StringRef enumeratorOf(const clang::TemplateArgument& argument) {
  if (argument.getKind() != clang::TemplateArgument::Integral) return "";
  if (const clang::EnumDecl* enumeration = argument.getIntegralType()->getAsEnumDecl()) {
    for (const clang::EnumConstantDecl* constant : enumeration->enumerators()) {
      if (llvm::APSInt::isSameValue(constant->getInitVal(), argument.getAsIntegral()))
        return constant->getName();
    }
  }
  return "";
}

}  // namespace crl
