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

bool leadsToHost(clang::QualType iterator);

bool leadsToHost(llvm::ArrayRef<clang::TemplateArgument> arguments) {
  return llvm::any_of(arguments, [](const clang::TemplateArgument& argument) {
    if (argument.getKind() == clang::TemplateArgument::Pack)
      return leadsToHost(argument.pack_elements());
    return argument.getKind() == clang::TemplateArgument::Type && leadsToHost(argument.getAsType());
  });
}

/// Thrust takes a plain pointer, and an iterator that is built on one, for the host's.
bool leadsToHost(clang::QualType iterator) {
  if (iterator->isPointerType()) return !iterator->isFunctionPointerType();
  const auto* instance =
      llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(iterator->getAsRecordDecl());
  return instance != nullptr &&
         (instance->getName().ends_with("_iterator") || instance->getName() == "tuple") &&
         leadsToHost(instance->getTemplateArgs().asArray());
}

/// What makes or moves one of Thrust's iterators, and all of Kokkos but its loops.
bool onlyWraps(const FunctionDecl& callee) {
  const llvm::StringRef library = libraryOf(callee);
  if (library != "thrust")
    return library == "Kokkos" && !isParallelAlgorithm(callee) &&
           callee.getNameAsString() != "single";
  const std::string name = callee.getNameAsString();
  const llvm::StringRef stem = llvm::StringRef(name).split('<').first;
  return stem.ends_with("_iterator") || stem.ends_with("zip_function") || stem == "operator+" ||
         stem == "operator-";
}

/// A copy, or a function such as `std::move`.
bool onlyHandsOn(const FunctionDecl& callee) {
  if (onlyWraps(callee)) return true;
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

bool runsOnHost(const FunctionDecl& algorithm) {
  if (libraryOf(algorithm) != "thrust" || !isParallelAlgorithm(algorithm)) return false;
  const std::string first = algorithm.getParamDecl(0)->getType().getCanonicalType().getAsString();
  if (llvm::StringRef(first).contains("execution_policy_base<")) {
    return llvm::StringRef(first).contains("::cpp::") ||
           llvm::StringRef(first).contains("::omp::") ||
           llvm::StringRef(first).contains("::tbb::") || llvm::StringRef(first).contains("::seq_t");
  }
  // A copy may go either way.
  return !algorithm.getName().starts_with("copy") &&
         llvm::any_of(algorithm.parameters(), [](const clang::ParmVarDecl* parameter) {
           return parameter->getName().contains("first") && leadsToHost(parameter->getType());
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
