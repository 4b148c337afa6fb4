#include "frontend/census/skipped_code.h"

#include <clang/AST/Attr.h>
#include <clang/AST/StmtCXX.h>

#include "frontend/census/functors.h"
#include "frontend/source/shared_variable.h"

namespace crl {

using clang::Expr;
using clang::FunctionDecl;
using clang::Stmt;
using llvm::dyn_cast;

namespace {

constexpr const char* kPassedOver = "the analysis passed over the code that leads to it";

/// Whether the engine has decided which parts of `node` run.
bool hasChosenBranches(const Stmt& node, const Coverage& coverage) {
  if (const auto* choice = dyn_cast<clang::AbstractConditionalOperator>(&node))
    return coverage.has(choice->getCond(), Coverage::kRan);
  const auto* binary = dyn_cast<clang::BinaryOperator>(&node);
  const auto* dependent = dyn_cast<clang::CXXOperatorCallExpr>(&node);
  const bool branches =
      llvm::isa<clang::IfStmt, clang::ForStmt, clang::WhileStmt, clang::DoStmt,
                clang::CXXForRangeStmt>(node) ||
      (binary != nullptr && binary->isLogicalOp()) ||
      (dependent != nullptr &&
       llvm::is_contained({clang::OO_AmpAmp, clang::OO_PipePipe}, dependent->getOperator()));
  return branches && coverage.has(&node, Coverage::kRan);
}

bool isCall(const Stmt& node) {
  return llvm::isa<clang::CallExpr, clang::CXXConstructExpr, clang::CXXInheritedCtorInitExpr,
                   clang::RecoveryExpr>(node);
}

/// A call that a template leaves unresolved, all of whose candidates are of another library.
bool isOpenLibraryCall(const Stmt& node, const FunctionDecl& kernel) {
  const auto* call = dyn_cast<clang::CallExpr>(&node);
  if (call == nullptr || llvm::isa<clang::CXXOperatorCallExpr>(call)) return false;
  const auto* name = dyn_cast<clang::OverloadExpr>(call->getCallee()->IgnoreParenImpCasts());
  const auto isForeign = [&](const clang::NamedDecl* candidate) {
    return isOfOtherLibrary(*candidate->getUnderlyingDecl(), kernel);
  };
  const auto hasBody = [](const clang::NamedDecl* candidate) {
    const FunctionDecl* function = candidate->getUnderlyingDecl()->getAsFunction();
    return function != nullptr && hasUsersBody(*function);
  };
  return name != nullptr && llvm::all_of(name->decls(), isForeign) &&
         llvm::any_of(name->decls(), hasBody);
}

std::string reasonOfUnresolved(const clang::OverloadExpr& name) {
  return "no instantiation resolves the call of '" + name.getName().getAsString() + "'";
}

/// All `extern __shared__` arrays are one.
bool isDynamicShared(const clang::VarDecl& variable) {
  return isShared(variable) && variable.hasExternalStorage();
}

}  // namespace

void SkippedCode::addRun(const Coverage& coverage, const std::string& cutShort, const Stmt* start) {
  Visit visit{{}, &coverage, {{}, cutShort.empty() ? kPassedOver : cutShort}, cutShort.empty()};
  if (origin_ == nullptr && !coverage.entered.empty()) origin_ = coverage.entered.front().first;
  if (start != nullptr) inspect({start}, visit);
  for (const FunctionDecl* function : llvm::make_first_range(coverage.entered)) {
    visit.holder = {function};
    visit.trail.via.clear();
    for (Coverage::Call call = coverage.entered.lookup(function); call.expression != nullptr;
         call = coverage.entered.lookup(call.caller)) {
      visit.trail.via.insert(visit.trail.via.begin(), call.expression);
    }
    inspect(codeOf(*function), visit);
  }
}

void SkippedCode::addLead(const FunctionDecl& function, Trail trail, bool getsPrivateObjects) {
  const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
  const bool isInvoker = method != nullptr && method->isLambdaStaticInvoker();
  const FunctionDecl* body = isInvoker ? method->getParent()->getLambdaCallOperator() : &function;
  if (!hasUsersBody(*body)) return;
  if (origin_ == nullptr) origin_ = body;
  body = body->getCanonicalDecl();
  const bool isNew = leads.insert(body);
  if (getsPrivateObjects ? isNew : withAnyObjects_.insert(body).second)
    unfollowed_.push_back({{body, getsPrivateObjects}, nullptr, std::move(trail)});
}

void SkippedCode::addLeads(const Functions& functions, const Expr* call, const Visit& visit,
                           const std::string& reason) {
  // The first obstacle is the one to name.
  Trail trail{visit.trail.via, visit.coverage != nullptr ? reason : visit.trail.reason,
              visit.trail.isAllowedFor || (visit.has(call, Coverage::kRan) && isCall(*call))};
  if (call != nullptr) trail.via.push_back(call);
  for (const FunctionDecl* function : functions) addLead(*function, trail);
}

void SkippedCode::addIndirectCall(const Expr& call, const Functions& callees, const Visit& visit,
                                  const std::string& phrase) {
  addLeads(callees, &call, visit, phrase + " may run it");
  if (indirectCall_.empty()) indirectCall_ = phrase;
  if (unseenCall_.empty() && llvm::none_of(callees, [](const auto* f) { return hasUsersBody(*f); }))
    unseenCall_ = phrase;
}

void SkippedCode::followLeads(llvm::function_ref<void(const FunctionDecl&)> instantiate) {
  while (!unfollowed_.empty()) {
    Visit visit = std::move(unfollowed_.front());
    unfollowed_.pop_front();
    const FunctionDecl* function = visit.holder.function;
    // A launch is analysed on its own, and device code cannot call the host's.
    if (!function->hasAttr<clang::CUDADeviceAttr>()) continue;
    if (instantiate && !function->isDefined() && function->isImplicitlyInstantiable())
      instantiate(*function);
    const FunctionDecl* body = function->getDefinition();
    if (body == nullptr || !body->hasBody()) body = asWritten(*function).getDefinition();
    visit.holder.function = body;
    if (body != nullptr) inspect(codeOf(*body), visit);
  }
}

void SkippedCode::inspect(Statements pending, const Visit& visit) {
  while (!pending.empty()) {
    const Stmt& node = *pending.pop_back_val();
    const bool ran = visit.has(&node, Coverage::kRan);
    if (!ran && visit.isWhole && visit.has(&node, Coverage::kUnreachable)) continue;
    const bool hasChosen = visit.isWhole && hasChosenBranches(node, *visit.coverage);
    for (const Stmt* part : partsOf(node)) {
      if (!hasChosen || visit.has(part, Coverage::kRan)) pending.push_back(part);
    }

    const Expr* target = targetOf(node);
    if (!ran && (target != nullptr || isCall(node) ||
                 llvm::isa<clang::GCCAsmStmt, clang::CXXNewExpr>(node))) {
      open.push_back({&node, visit.holder, visit.trail});
    } else if (target != nullptr && visit.has(target, Coverage::kNowhere) &&
               !visit.has(&node, Coverage::kFollowed)) {
      open.push_back({&node, visit.holder, {visit.trail.via, "what it stores to is not known"}});
    }

    if (isCall(node)) {
      inspectCall(llvm::cast<Expr>(node), visit);
    } else if (const auto* name = dyn_cast<clang::DeclRefExpr>(&node)) {
      inspectName(*name, visit);
    } else if (const auto* lambda = dyn_cast<clang::LambdaExpr>(&node)) {
      // In device code, the call of a lambda is in sight unless a template leaves it unresolved.
      const bool showsItsCalls = side_ == kDevice && !visit.holder.function->isDependentContext();
      Functions bodies = bodiesOf(*lambda);
      const auto wasEntered = [&](const FunctionDecl* body) { return visit.hasEntered(body); };
      if (!showsItsCalls && llvm::none_of(bodies, wasEntered))
        addLeads(bodies, nullptr, visit, "the call of its lambda was not followed");
    } else if (const auto* deletion = dyn_cast<clang::CXXDeleteExpr>(&node)) {
      inspectDestruction(deletion->getDestroyedType(), deletion, visit);
      if (deletion->getOperatorDelete() != nullptr)
        addLead(*deletion->getOperatorDelete(), visit.trail);
    } else if (const auto* creation = dyn_cast<clang::CXXNewExpr>(&node)) {
      if (creation->getOperatorNew() != nullptr) addLead(*creation->getOperatorNew(), visit.trail);
    }
    if (llvm::isa<clang::CXXConstructExpr, clang::InitListExpr>(node))
      inspectDestruction(llvm::cast<Expr>(node).getType(), nullptr, visit);
  }
}

void SkippedCode::inspectCall(const Expr& call, const Visit& visit) {
  const FunctionDecl* callee = calleeOf(call);
  const bool isFollowed =
      visit.has(&call, Coverage::kFollowed) && !visit.has(&call, Coverage::kUnknownCall);
  // The model of a library's function may have run just some of the functors that it is given.
  const bool isModelled =
      side_ == kDevice && callee != nullptr && !isUsers(*callee) && !visit.hasEntered(callee);
  if (isFollowed && !isModelled) return;
  const auto* plain = dyn_cast<clang::CallExpr>(&call);
  const auto* method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(callee);
  if (llvm::isa<clang::CUDAKernelCallExpr>(call) ||
      (callee == nullptr && llvm::isa<clang::CXXConstructExpr>(call))) {
    return;
  }
  if (method != nullptr && method->isVirtual()) {
    addIndirectCall(call, census_.overridersOf(*method), visit,
                    "a virtual call of " + describeCallee(call));
  } else if (callee != nullptr && hasUsersBody(*callee)) {
    const bool wasFolded = side_ == kDevice && visit.isWhole && callee->isConstexpr() &&
                           !visit.has(&call, Coverage::kRan);
    Trail trail = visit.trail;
    trail.via.push_back(&call);
    if (!wasFolded) {
      const bool isPrivate =
          side_ == kDevice && plain != nullptr && passesPrivateObjects(*plain, visit.holder);
      addLead(*callee, std::move(trail), isPrivate);
    }
    return;
  } else if (callee != nullptr) {
    const bool isElsewhere = visit.coverage != nullptr ? visit.has(&call, Coverage::kUnknownCall)
                                                       : isUsers(*callee) && !callee->isDefined();
    if (isElsewhere && !callee->isTrivial() && unseenCall_.empty())
      unseenCall_ = "a call of " + describeCallee(call);
  } else if (side_ == kDevice && isOpenLibraryCall(call, *origin_)) {
    // The call stands for its stores. By names alone, it would lead to all of the library.
    const auto* name = llvm::cast<clang::OverloadExpr>(plain->getCallee()->IgnoreParenImpCasts());
    if (unseenCall_.empty()) unseenCall_ = "a call of '" + name->getName().getAsString() + "'";
    const Trail trail = visit.has(&call, Coverage::kRan)
                            ? Trail{visit.trail.via, reasonOfUnresolved(*name), true}
                            : visit.trail;
    open.push_back({&call, visit.holder, trail, /*standsForStores=*/true});
  } else if (plain != nullptr) {
    const Expr* name = plain->getCallee()->IgnoreParenImpCasts();
    if (const auto* overloads = dyn_cast<clang::OverloadExpr>(name)) {
      Functions candidates;
      for (const clang::NamedDecl* candidate : overloads->decls()) {
        const FunctionDecl* function = candidate->getUnderlyingDecl()->getAsFunction();
        if (function != nullptr && !function->isOverloadedOperator()) candidates.insert(function);
      }
      addLeads(candidates, &call, visit, reasonOfUnresolved(*overloads));
    } else if (!name->isTypeDependent() && !llvm::isa<clang::CXXPseudoDestructorExpr>(name)) {
      addIndirectCall(call, census_.pointedTo(name->getType()), visit, "a call through a pointer");
    }
  }
  if (side_ == kHost && callee != nullptr && isRuntimeCall(*callee, "cuda")) return;
  Functions passed = functorsPassedBy(call);
  passed.set_union(constructorsRunBy(call));
  for (const Stmt* part : partsOf(call)) {
    const auto* name = dyn_cast<clang::DeclRefExpr>(llvm::cast<Expr>(part)->IgnoreParenCasts());
    if (name != nullptr && llvm::isa<FunctionDecl>(name->getDecl()))
      passed.insert(name->getDecl()->getAsFunction());
  }
  if (isFollowed) passed.remove_if([&](const FunctionDecl* f) { return visit.hasEntered(f); });
  if (!passed.empty())
    addLeads(passed, &call, visit, describeCallee(call) + " runs it, and is not followed");
}

void SkippedCode::inspectName(const clang::DeclRefExpr& name, const Visit& visit) {
  if (const auto* function = dyn_cast<FunctionDecl>(name.getDecl())) {
    if (visit.coverage == nullptr ||
        !visit.coverage->calledThroughPointer.contains(function->getCanonicalDecl())) {
      Trail trail = visit.trail;
      if (visit.coverage != nullptr)
        trail = {trail.via, "calls through its address were not followed", true};
      addLead(*function, std::move(trail));
    }
    return;
  }
  const auto* variable = dyn_cast<clang::VarDecl>(name.getDecl());
  if (variable == nullptr || (variable->hasLocalStorage() && !isShared(*variable))) return;
  if (visit.has(&name, Coverage::kRan)) {
    named_.insert(variable);
  } else {
    exposed_.try_emplace(variable, "code that was not followed");
  }
}

/// Destructors are called by no expression. `at` is a `delete`, or null for an object's making.
void SkippedCode::inspectDestruction(clang::QualType type, const Expr* at, const Visit& visit) {
  if (type.isNull() || type->isDependentType() ||
      type.isDestructedType() != clang::QualType::DK_cxx_destructor)
    return;
  const auto* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  const clang::CXXDestructorDecl* destructor = record->getDestructor();
  if (destructor == nullptr || !isUsers(*destructor)) return;
  const std::string reason = "the call of its destructor was not followed";
  if (at != nullptr) {
    addLeads(census_.overridersOf(*destructor), at, visit, reason);
    for (const clang::FieldDecl* field : record->fields())
      inspectDestruction(field->getType(), at, visit);
    for (const clang::CXXBaseSpecifier& base : record->bases())
      inspectDestruction(base.getType(), at, visit);
  } else if (!visit.isWhole) {
    addLead(*destructor, visit.trail);
  }
}

llvm::MapVector<const clang::VarDecl*, std::string> SkippedCode::exposedVariables() const {
  auto exposed = exposed_;
  const bool namesDynamicShared = llvm::any_of(
      llvm::make_first_range(exposed_), [](const auto* named) { return isDynamicShared(*named); });
  for (const clang::VarDecl* variable : named_) {
    const bool isDynamic = isDynamicShared(*variable);
    if (!indirectCall_.empty() && !isDynamic && !variable->isLocalVarDecl()) {
      exposed.try_emplace(variable, indirectCall_);
    } else if (!unseenCall_.empty() &&
               (isDynamic || (!variable->isLocalVarDecl() && variable->isExternallyVisible()))) {
      exposed.try_emplace(variable, unseenCall_);
    } else if (isDynamic && namesDynamicShared) {
      exposed.try_emplace(variable, "code that was not followed");
    }
  }
  return exposed;
}

}  // namespace crl
