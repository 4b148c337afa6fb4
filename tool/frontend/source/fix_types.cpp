#include "frontend/source/fix_types.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace crl {
namespace {

using namespace clang;

/// Each by the start of its directive in the file's text.
using Branches = std::set<const char*>;

/// The branches of `#if` that are open at a place, also around the `#include` lines that lead
/// there. An include guard is none.
Branches branchesAround(SourceLocation place, const SourceManager& sources) {
  Branches branches;
  for (place = sources.getExpansionLoc(place); place.isValid();
       place = sources.getIncludeLoc(sources.getFileID(place))) {
    const auto [file, offset] = sources.getDecomposedLoc(place);
    std::vector<const char*> open;
    StringRef guard;
    std::size_t directives = 0;
    const StringRef text = sources.getBufferData(file).take_front(offset);
    for (std::size_t at = text.find('#'); at != StringRef::npos; at = text.find('#', at + 1)) {
      if (!text.slice(text.rfind('\n', at) + 1, at).trim().empty()) continue;
      const auto [word, rest] = llvm::getToken(text.slice(at + 1, text.find('\n', at)));
      if (word == "pragma") continue;
      const StringRef name = llvm::getToken(rest).first;
      if (++directives == 1 && word == "ifndef") guard = name;
      if (directives == 2 && !guard.empty() && word == "define" && name == guard)
        open.back() = nullptr;
      if (!open.empty() && (word.starts_with("endif") || word.starts_with("el"))) open.pop_back();
      if (word.starts_with("if") || word.starts_with("el")) open.push_back(word.data());
    }
    branches.insert(open.begin(), open.end());
  }
  branches.erase(nullptr);
  return branches;
}

class TypeSearch {
 public:
  TypeSearch(SourceLocation use, const SourceManager& sources)
      : sources_(sources), aroundUse_(branchesAround(use, sources)) {}

  bool isChosen(const Expr& expression) {
    const Expr* bare = expression.IgnoreParenImpCasts();
    if (const auto* written = dyn_cast<ExplicitCastExpr>(bare))
      return isChosen(written->getTypeInfoAsWritten());
    if (const auto* name = dyn_cast<DeclRefExpr>(bare)) return isChosen(*name->getDecl());
    if (const auto* member = dyn_cast<MemberExpr>(bare))
      return isChosen(*member->getMemberDecl()) || isChosen(*member->getBase());
    if (const auto* element = dyn_cast<ArraySubscriptExpr>(bare))
      return isChosen(*element->getBase());
    if (const auto* call = dyn_cast<CallExpr>(bare))
      return call->getDirectCallee() != nullptr && isChosen(*call->getDirectCallee());
    if (const auto* unary = dyn_cast<UnaryOperator>(bare)) return isChosen(*unary->getSubExpr());
    const auto* binary = dyn_cast<BinaryOperator>(bare);
    if (binary == nullptr) return false;
    const auto givesType = [&](const Expr* side) {
      return (side->getType()->isPointerType() || !binary->getType()->isPointerType()) &&
             isChosen(*side);
    };
    return givesType(binary->getLHS()) || givesType(binary->getRHS());
  }

 private:
  bool isChosen(const Decl& declaration) {
    const SourceLocation place = declaration.getLocation();
    if (place.isInvalid() || sources_.isInSystemHeader(place) || !seen_.insert(&declaration).second)
      return false;
    if (!std::ranges::includes(aroundUse_, branchesAround(place, sources_))) return true;
    if (const auto* alias = dyn_cast<TypedefNameDecl>(&declaration))
      return isChosen(alias->getTypeSourceInfo());
    const auto* variable = dyn_cast<VarDecl>(&declaration);
    if (variable != nullptr && variable->getType()->getContainedAutoType() != nullptr)
      return variable->hasInit() && isChosen(*variable->getInit());
    const auto* declarator = dyn_cast<DeclaratorDecl>(&declaration);
    return declarator != nullptr && isChosen(declarator->getTypeSourceInfo());
  }

  bool isChosen(const TypeSourceInfo* written) {
    if (written == nullptr) return false;
    TypeLoc core = written->getTypeLoc();
    while (const TypeLoc next = core.getNextTypeLoc()) core = next;
    if (core.getBeginLoc().isMacroID() || core.getEndLoc().isMacroID()) return true;
    const Type* type = core.getTypePtr();
    if (const auto* used = dyn_cast<UsingType>(type))
      return isChosen(*used->getDecl()) || isChosen(*used->getDecl()->getTargetDecl());
    if (const auto* alias = dyn_cast<TypedefType>(type)) {
      return isa<ClassTemplateSpecializationDecl>(alias->getDecl()->getDeclContext()) ||
             isChosen(*alias->getDecl());
    }
    return !isa<BuiltinType, TagType>(type);
  }

  const SourceManager& sources_;
  Branches aroundUse_;
  std::set<const Decl*> seen_;
};

}  // namespace

bool buildChoosesType(const Expr& expression, const ASTContext& context) {
  return TypeSearch(expression.getBeginLoc(), context.getSourceManager()).isChosen(expression);
}

}  // namespace crl
