#include "frontend/census/accessors.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>

#include "frontend/census/code.h"

namespace crl {
namespace {

/// A load, a store or an operator of a vector type has no more statements. With an index to compute
/// from, a function that has more than a few is where the addresses are chosen.
constexpr std::size_t kMostStatements = 8;
constexpr std::size_t kMostStatementsWithIndex = 2;

/// Takes the statements of `code` from `budget`. False if they are too many, or if it names memory
/// or an id that it was not given.
bool staysWithin(const clang::Stmt* code, std::size_t& budget) {
  if (code == nullptr) return true;
  if (const auto* block = llvm::dyn_cast<clang::CompoundStmt>(code)) {
    if (block->size() > budget) return false;
    budget -= block->size();
  } else if (const auto* use = llvm::dyn_cast<clang::DeclRefExpr>(code)) {
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(use->getDecl());
    return variable == nullptr || variable->hasLocalStorage() ||
           (variable->getType().isConstQualified() && !variable->getType()->isArrayType());
  } else if (llvm::isa<clang::PseudoObjectExpr>(code)) {
    return false;
  }
  return llvm::all_of(code->children(),
                      [&](const clang::Stmt* part) { return staysWithin(part, budget); });
}

/// As in `Policy::apply(x)` or `policy.apply(x)`, where `Policy` is a template parameter.
bool isChosenByTemplate(const clang::CallExpr& call) {
  const clang::Expr* callee = call.getCallee()->IgnoreParenImpCasts();
  const clang::Type* owner = nullptr;
  if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(callee)) {
    owner = member->getBase()->IgnoreParenImpCasts()->getType().getTypePtr();
  } else if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(callee);
             name != nullptr &&
             name->getQualifier().getKind() == clang::NestedNameSpecifier::Kind::Type) {
    owner = name->getQualifier().getAsType();
  }
  return owner != nullptr && owner->getAs<clang::SubstTemplateTypeParmType>() != nullptr;
}

bool isVirtual(const clang::FunctionDecl& function) {
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  return method != nullptr && method->isVirtual();
}

bool takesIndex(const clang::FunctionDecl& function) {
  return llvm::any_of(function.parameters(), [](const clang::ParmVarDecl* given) {
    return given->getType().getNonReferenceType()->isIntegerType();
  });
}

enum class Callee : std::uint8_t { Other, Accessor, IndexFreeAccessor };

Callee kindOfCallee(const clang::Expr& expression) {
  const auto* call = llvm::dyn_cast<clang::CallExpr>(&expression);
  const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
  // A functor is its author's own line, and the kernel that runs it seldom is.
  if (callee == nullptr || callee->getOverloadedOperator() == clang::OO_Call ||
      isVirtual(*callee) || isChosenByTemplate(*call))
    return Callee::Other;
  const clang::SourceManager& sources = callee->getASTContext().getSourceManager();
  if (sources.isInMainFile(callee->getLocation()) && !sources.isInMainFile(call->getExprLoc()))
    return Callee::Other;
  const bool hasIndex = takesIndex(*callee);
  std::size_t budget = hasIndex ? kMostStatementsWithIndex : kMostStatements;
  if (!staysWithin(callee->getBody(), budget)) return Callee::Other;
  return hasIndex ? Callee::Accessor : Callee::IndexFreeAccessor;
}

/// Whether `calls` enter an algorithm of another library, such as `cute::copy`, and stay there.
/// However long that is, its arguments say where it stores.
bool runAlgorithm(const clang::FunctionDecl& caller, llvm::ArrayRef<const clang::Expr*> calls) {
  const auto accessesArguments = [&](const clang::Expr* call) {
    const clang::FunctionDecl* callee = calleeOf(*call);
    std::size_t unlimited = SIZE_MAX;
    return callee != nullptr && isOfOtherLibrary(*callee, caller) &&
           staysWithin(callee->getBody(), unlimited);
  };
  if (!llvm::all_of(calls, accessesArguments)) return false;
  const clang::FunctionDecl& algorithm = *calleeOf(*calls.front());
  return algorithm.isTemplateInstantiation() && !takesIndex(algorithm);
}

}  // namespace

void countAccessorCalls(const clang::FunctionDecl& kernel, llvm::ArrayRef<const clang::Expr*> calls,
                        Site& site) {
  const clang::FunctionDecl* caller = &kernel;
  for (auto rest = calls; !rest.empty(); caller = calleeOf(*rest.consume_front())) {
    if (caller == nullptr || !runAlgorithm(*caller, rest)) continue;
    site.accessorCalls = site.indexFreeCalls = rest.size();
    break;
  }
  for (const clang::Expr* call : llvm::reverse(calls.drop_back(site.accessorCalls))) {
    const Callee callee = kindOfCallee(*call);
    if (callee == Callee::Other) break;
    if (callee == Callee::IndexFreeAccessor && site.indexFreeCalls == site.accessorCalls)
      ++site.indexFreeCalls;
    ++site.accessorCalls;
  }
}

}  // namespace crl
