#include "executor/emit/callees.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Sema/Sema.h>

#include "frontend/source/shared_variable.h"

namespace crl::executor {
namespace {

using clang::FunctionDecl;

class Walk : public clang::DynamicRecursiveASTVisitor {
 public:
  Walk(const Census& census, clang::Sema& sema) : census_(census), sema_(sema) {
    ShouldVisitImplicitCode = true;
  }

  Callees run(const FunctionDecl& kernel) {
    named_.insert(&kernel);
    // The list grows on the way.
    for (std::size_t next = 0; next < named_.size();)
      visit(*const_cast<FunctionDecl*>(named_[next++]));
    return std::move(callees_);
  }

 private:
  void visit(FunctionDecl& function) {
    current_ = &function;
    isSound_ = true;
    // An explicit specialisation in a class template redeclares the member that it replaces.
    define(*function.getMostRecentDecl(), sema_);
    FunctionDecl* definition = function.getDefinition();
    if (definition == nullptr || definition->getBody() == nullptr) return;
    if (!definition->isInvalidDecl()) {
      for (const clang::ParmVarDecl* parameter : definition->parameters())
        noteType(parameter->getType());
      if (const auto* maker = llvm::dyn_cast<clang::CXXConstructorDecl>(definition)) {
        for (const clang::CXXCtorInitializer* initialiser : maker->inits())
          TraverseStmt(initialiser->getInit());
        noteVirtualMethods(*maker->getParent());
      }
      if (const auto* end = llvm::dyn_cast<clang::CXXDestructorDecl>(definition)) {
        for (const clang::FieldDecl* field : end->getParent()->fields()) noteType(field->getType());
        for (const clang::CXXBaseSpecifier& base : end->getParent()->bases())
          noteType(base.getType());
      }
      traversePart(definition->getBody());
    }
    (isSound_ && !definition->isInvalidDecl() ? callees_.sound : callees_.withErrors)
        .insert(definition);
  }

  bool traversePart(clang::Stmt* part) {
    if (part != nullptr && part->getBeginLoc().isValid() &&
        !sema_.getSourceManager().isInSystemHeader(part->getBeginLoc()))
      callees_.parts.insert(part->getBeginLoc());
    return TraverseStmt(part);
  }

  void note(const clang::Decl* declaration) {
    if (declaration == nullptr) return;
    if (const auto* function = llvm::dyn_cast<FunctionDecl>(declaration)) {
      // A kernel that another one launches is judged for itself.
      if (!function->hasAttr<clang::CUDAGlobalAttr>()) named_.insert(function->getCanonicalDecl());
      return;
    }
    isSound_ &= !declaration->isInvalidDecl();
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
    if (variable == nullptr || !variable->hasGlobalStorage()) return;
    if (isShared(*variable) && !variable->hasAttr<clang::CUDASharedAttr>())
      const_cast<clang::VarDecl*>(variable)->addAttr(
          clang::CUDASharedAttr::CreateImplicit(sema_.Context));
    variable = variable->getDefinition();
    if (variable != nullptr && !variable->isStaticLocal() && callees_.variables.insert(variable))
      TraverseStmt(const_cast<clang::Expr*>(variable->getInit()));
  }

  void noteType(clang::QualType type) {
    const clang::CXXRecordDecl* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (record == nullptr || !record->hasDefinition()) return;
    isSound_ &= !record->isInvalidDecl();
    if (!record->hasTrivialDestructor()) note(record->getDestructor());
  }

  void noteVirtualMethods(const clang::CXXRecordDecl& record) {
    if (!record.isDynamicClass()) return;
    for (const clang::CXXMethodDecl* method : record.methods()) {
      if (method->isVirtual()) note(method);
    }
  }

  bool VisitExpr(clang::Expr* expression) override {
    isSound_ &= !expression->containsErrors() && !expression->isInstantiationDependent();
    if (isSound_ && expression->isPRValue() && !expression->getType().isNull())
      noteType(expression->getType());
    return isSound_;
  }
  bool VisitDeclRefExpr(clang::DeclRefExpr* name) override {
    if (name->isNonOdrUse() == clang::NOUR_None) note(name->getDecl());
    // Clang puts the function itself in the place of a constant that points to it.
    auto* variable = llvm::dyn_cast<clang::VarDecl>(name->getDecl());
    return name->isNonOdrUse() != clang::NOUR_Constant || variable == nullptr ||
           !name->getType()->isFunctionPointerType() ||
           TraverseStmt(const_cast<clang::Expr*>(variable->getAnyInitializer()));
  }
  bool VisitMemberExpr(clang::MemberExpr* member) override {
    return note(member->getMemberDecl()), true;
  }
  bool VisitCallExpr(clang::CallExpr* call) override {
    Targets targets = targetsOf(*call, *current_, census_);
    for (const FunctionDecl* target : targets) note(target);
    if (!targets.empty()) callees_.indirect[call] = std::move(targets);
    return true;
  }
  bool VisitCXXConstructExpr(clang::CXXConstructExpr* call) override {
    return note(call->getConstructor()), true;
  }
  bool VisitCXXInheritedCtorInitExpr(clang::CXXInheritedCtorInitExpr* call) override {
    return note(call->getConstructor()), true;
  }
  bool VisitCXXNewExpr(clang::CXXNewExpr* call) override {
    return note(call->getOperatorNew()), true;
  }
  bool VisitCXXDeleteExpr(clang::CXXDeleteExpr* call) override {
    noteType(call->getDestroyedType());
    return note(call->getOperatorDelete()), true;
  }
  bool VisitVarDecl(clang::VarDecl* variable) override {
    note(variable);
    noteType(variable->getType());
    return isSound_;
  }

  bool TraverseIfStmt(clang::IfStmt* branch) override {
    bool holds = false;
    const clang::Expr* condition = branch->getCond();
    if (condition == nullptr || condition->isValueDependent() ||
        condition->HasSideEffects(sema_.Context, false) ||
        !condition->EvaluateAsBooleanCondition(holds, sema_.Context))
      return clang::DynamicRecursiveASTVisitor::TraverseIfStmt(branch);
    return TraverseStmt(branch->getInit()) &&
           TraverseStmt(branch->getConditionVariableDeclStmt()) &&
           (branch->isConstexpr() || condition->isCXX11ConstantExpr(sema_.Context) ||
            TraverseStmt(branch->getCond())) &&
           traversePart(holds ? branch->getThen() : branch->getElse());
  }
  bool TraverseLambdaExpr(clang::LambdaExpr* lambda) override {
    return llvm::all_of(lambda->capture_inits(),
                        [&](clang::Expr* value) { return TraverseStmt(value); });
  }
  bool TraverseDecl(clang::Decl* declaration) override {
    if (const auto* assertion = llvm::dyn_cast_or_null<clang::StaticAssertDecl>(declaration))
      isSound_ &= !assertion->isFailed();
    return !llvm::isa_and_nonnull<clang::VarDecl, clang::BindingDecl>(declaration) ||
           clang::DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }
  bool TraverseTypeLoc(clang::TypeLoc /*type*/, bool /*qualifier*/) override { return true; }
  bool TraverseType(clang::QualType /*type*/, bool /*qualifier*/) override { return true; }
  bool TraverseTemplateArgumentLoc(const clang::TemplateArgumentLoc& /*argument*/) override {
    return true;
  }
  bool TraverseUnaryExprOrTypeTraitExpr(clang::UnaryExprOrTypeTraitExpr* size) override {
    return VisitExpr(size);
  }

  const Census& census_;
  clang::Sema& sema_;
  Functions named_;
  Callees callees_;
  const FunctionDecl* current_ = nullptr;
  bool isSound_ = true;  ///< Of that function.
};

}  // namespace

bool define(FunctionDecl& function, clang::Sema& sema) {
  if (!function.isDefined() && function.isImplicitlyInstantiable()) {
    const clang::DiagnosticErrorTrap errors(sema.getDiagnostics());
    sema.InstantiateFunctionDefinition(function.getPointOfInstantiation(), &function,
                                       /*Recursive=*/true,
                                       /*DefinitionRequired=*/false, /*AtEndOfTU=*/true);
    if (errors.hasErrorOccurred()) function.setInvalidDecl();
  }
  return function.hasBody() && !function.isInvalidDecl();
}

Callees calleesOf(const FunctionDecl& kernel, const Census& census, clang::Sema& sema) {
  const Silence silence(sema.getDiagnostics());
  return Walk(census, sema).run(kernel);
}

}  // namespace crl::executor
