#include "frontend/census/functors.h"

#include <clang/AST/DeclTemplate.h>

namespace crl {
namespace {

using clang::CXXRecordDecl;
using clang::FunctionDecl;
using llvm::dyn_cast;

/// Collects the user's classes that a call's types are made of.
class Classes {
 public:
  explicit Classes(const clang::Expr& call) {
    for (const clang::Stmt* part : call.children()) {
      const auto* member = llvm::dyn_cast_or_null<clang::MemberExpr>(part);
      const auto* operand = member ? member->getBase() : llvm::dyn_cast_or_null<clang::Expr>(part);
      if (operand != nullptr) add(operand->getType());
    }
    const FunctionDecl* callee = calleeOf(call);
    if (callee != nullptr && callee->getTemplateSpecializationArgs() != nullptr)
      add(callee->getTemplateSpecializationArgs()->asArray());
  }

  std::vector<const CXXRecordDecl*> found;

 private:
  void add(llvm::ArrayRef<clang::TemplateArgument> arguments) {
    for (const clang::TemplateArgument& argument : arguments) {
      if (argument.getKind() == clang::TemplateArgument::Type) add(argument.getAsType());
      if (argument.getKind() == clang::TemplateArgument::Pack) add(argument.pack_elements());
    }
  }

  void add(clang::QualType type) {
    if (type.isNull()) return;
    const CXXRecordDecl* declared =
        type.getNonReferenceType()->getPointeeOrArrayElementType()->getAsCXXRecordDecl();
    if (declared == nullptr || !seen_.insert(declared).second) return;
    const auto* instance = dyn_cast<clang::ClassTemplateSpecializationDecl>(declared);
    if (instance != nullptr) add(instance->getTemplateArgs().asArray());
    if (!isUsers(*declared)) return;
    // Only the library's code need have instantiated the class.
    const CXXRecordDecl* record = declared->getDefinition();
    if (record == nullptr && instance != nullptr)
      record = instance->getSpecializedTemplate()->getTemplatedDecl()->getDefinition();
    if (record == nullptr) return;
    found.push_back(record);
    for (const clang::CXXBaseSpecifier& base : record->bases()) add(base.getType());
  }

  llvm::SmallPtrSet<const CXXRecordDecl*, 8> seen_;
};

template <typename Test>
Functions membersOf(const CXXRecordDecl& record, Test isWanted) {
  Functions members;
  for (const clang::Decl* member : record.decls()) {
    const auto* method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(member->getAsFunction());
    if (method != nullptr && !method->isImplicit() && isWanted(*method))
      members.set_union(bodiesOf(*member));
  }
  return members;
}

/// An operator that only changes its own object is left out: the library owns those objects.
bool isForLibraries(const clang::CXXMethodDecl& method) {
  const clang::OverloadedOperatorKind kind = method.getOverloadedOperator();
  return kind != clang::OO_None &&
         (method.isConst() ||
          llvm::is_contained({clang::OO_Call, clang::OO_Subscript, clang::OO_Star}, kind));
}

bool isAssignment(const clang::CXXMethodDecl& method) {
  return method.getOverloadedOperator() == clang::OO_Equal;
}

/// A copy, or a function such as `std::move`.
bool onlyHandsOn(const FunctionDecl& callee) {
  const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&callee);
  return callee.isTrivial() || callee.getBuiltinID() != 0 ||
         (constructor != nullptr && constructor->isCopyOrMoveConstructor()) ||
         (callee.getReturnType()->isReferenceType() && callee.getNumParams() == 1 &&
          !callee.isCXXClassMember());
}

}  // namespace

Functions functorsPassedBy(const clang::Expr& call) {
  const FunctionDecl* callee = calleeOf(call);
  if (callee != nullptr && onlyHandsOn(*callee)) return {};
  Functions operators;
  const Classes classes(call);
  for (const CXXRecordDecl* record : classes.found) {
    for (const FunctionDecl* member : membersOf(*record, isForLibraries)) {
      operators.insert(member);
      // An output iterator stores through the assignment of the proxy that it returns.
      const bool selects =
          member->getOverloadedOperator() == clang::OO_Subscript ||
          (member->getOverloadedOperator() == clang::OO_Star && member->param_empty());
      const auto* proxy = member->getReturnType().getNonReferenceType()->getAsCXXRecordDecl();
      if (selects && proxy != nullptr && proxy->hasDefinition() && isUsers(*proxy))
        operators.set_union(membersOf(*proxy->getDefinition(), isAssignment));
    }
  }
  return operators;
}

bool isParallelAlgorithm(const FunctionDecl& callee) {
  if (callee.getIdentifier() == nullptr) return false;
  const llvm::StringRef library = libraryOf(callee);
  const auto* method = dyn_cast<clang::CXXMethodDecl>(&callee);
  if (method != nullptr)
    return library == "cub" && method->getParent()->getName().starts_with("Device");
  if (library == "Kokkos") return callee.getName().starts_with("parallel_");
  return library == "thrust" && !callee.getName().starts_with("make_") &&
         llvm::any_of(callee.parameters(), [](const clang::ParmVarDecl* parameter) {
           return parameter->getName().contains("first");
         });
}

Functions constructorsRunBy(const clang::Expr& call) {
  const FunctionDecl* callee = calleeOf(call);
  if (callee == nullptr || callee->getIdentifier() == nullptr || isUsers(*callee)) return {};
  const llvm::StringRef name = callee->getName();
  if (!name.starts_with("make_") && !name.contains("emplace") && !name.contains("construct"))
    return {};
  Functions constructors;
  const Classes classes(call);
  for (const CXXRecordDecl* record : classes.found)
    constructors.set_union(membersOf(*record, llvm::IsaPred<clang::CXXConstructorDecl>));
  return constructors;
}

}  // namespace crl
