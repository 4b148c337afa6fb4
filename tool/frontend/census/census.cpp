#include "frontend/census/census.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/SmallVectorExtras.h>

#include "frontend/census/functors.h"
#include "frontend/source/statement_site.h"

namespace crl {

using clang::FunctionDecl;
using llvm::dyn_cast;

namespace {

bool overrides(const clang::CXXMethodDecl& method, const clang::CXXMethodDecl& base) {
  return method.getCanonicalDecl() == base.getCanonicalDecl() ||
         llvm::any_of(method.overridden_methods(),
                      [&](const clang::CXXMethodDecl* next) { return overrides(*next, base); });
}

/// A functor that nothing names, in a file with code that the device's pass leaves out.
bool mayBeUsedByHostAlone(const FunctionDecl& function) {
  const clang::SourceManager& sources = function.getASTContext().getSourceManager();
  const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
  return method != nullptr && method->getOverloadedOperator() == clang::OO_Call &&
         !method->getParent()->isLambda() && !method->getParent()->isTemplated() &&
         !method->getParent()->isReferenced() && sources.isInMainFile(method->getLocation()) &&
         sources.getBufferData(sources.getMainFileID()).contains("__CUDA_ARCH__");
}

/// Whether Clang has no use for its body, as it has for constants and for deduced types.
bool isPlainDeviceFunction(const FunctionDecl& function) {
  return isMarkedForDevice(function) && !function.hasAttr<clang::CUDAGlobalAttr>() &&
         &asWritten(function) == &function && function.hasBody() &&
         function.getBody()->getBeginLoc().isFileID() && !function.isConstexpr() &&
         function.getDeclaredReturnType()->getContainedDeducedType() == nullptr;
}

/// The functions in a constant table, which whoever names the table may call.
Functions entriesOfTable(const clang::ValueDecl& named) {
  Functions entries;
  const auto* table = dyn_cast<clang::VarDecl>(&named);
  if (table == nullptr || !table->hasGlobalStorage() || !table->getType().isConstQualified() ||
      table->getType()->getBaseElementTypeUnsafe()->isArithmeticType() || !isUsers(*table))
    return entries;
  anyWithin(table->getAnyInitializer(), [&](const clang::Stmt& node) {
    const auto* name = dyn_cast<clang::DeclRefExpr>(&node);
    if (name != nullptr && llvm::isa<FunctionDecl>(name->getDecl()))
      entries.insert(name->getDecl()->getAsFunction());
    return false;
  });
  return entries;
}

}  // namespace

Census::Census(clang::ASTContext& context) {
  for (const clang::Decl* declaration : context.getTraversalScope()) addDeclaration(*declaration);
}

void Census::addDeclaration(const clang::Decl& declaration) {
  if (declaration.getLocation().isValid() && !isUsers(declaration)) return;
  if (const auto* function = dyn_cast<FunctionDecl>(&declaration)) {
    addFunction(*function);
  } else if (const auto* generic = dyn_cast<clang::FunctionTemplateDecl>(&declaration)) {
    addFunction(*generic->getTemplatedDecl());
    for (const FunctionDecl* instance : generic->specializations()) addFunction(*instance);
  } else if (const auto* family = dyn_cast<clang::ClassTemplateDecl>(&declaration)) {
    // A class template may be its own friend.
    if (!seen_.insert(family).second) return;
    addDeclaration(*family->getTemplatedDecl());
    for (const clang::Decl* instance : family->specializations()) {
      if (seen_.insert(instance).second) addDeclaration(*instance);
    }
  } else if (const auto* variables = dyn_cast<clang::VarTemplateDecl>(&declaration)) {
    for (const clang::Decl* instance : variables->specializations()) addDeclaration(*instance);
  } else if (const auto* variable = dyn_cast<clang::VarDecl>(&declaration)) {
    const bool isNumber = variable->isConstexpr() && variable->getType()->isArithmeticType();
    if (isNumber || variable->isTemplated() || !variable->hasInit()) return;
    initialisers_.push_back(variable);
    addUses({variable->getInit()}, nullptr);
  } else if (const auto* ally = dyn_cast<clang::FriendDecl>(&declaration)) {
    if (ally->getFriendDecl() != nullptr) addDeclaration(*ally->getFriendDecl());
  } else if (const auto* scope = dyn_cast<clang::DeclContext>(&declaration)) {
    for (const clang::Decl* member : scope->decls()) addDeclaration(*member);
  }
}

void Census::addFunction(const FunctionDecl& function) {
  const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
  if (method != nullptr && method->isVirtual() && !method->isDependentContext())
    virtuals_.insert(method->getCanonicalDecl());
  const FunctionDecl* definition = function.getDefinition();
  if (definition == nullptr && function.isReferenced() && function.isExternallyVisible() &&
      !function.isDependentContext() && !function.isDefaulted() && !asWritten(function).isDefined())
    undefined_.insert(function.getCanonicalDecl());
  if (definition == nullptr || !seen_.insert(definition).second) return;
  definesMain_ |= definition->isMain();
  if (isExported(*definition)) allExported_.insert(definition);
  const bool isTemplate = definition->isDependentContext();
  if (definition->hasAttr<clang::CUDAGlobalAttr>()) {
    const FunctionDecl& written = asWritten(*definition);
    Kernel& kernel = kernels_[&written];
    kernel.written = &written;
    if (!isTemplate && definition->hasBody()) kernel.instances.push_back(definition);
  } else if (isMarkedForDevice(*definition) &&
             (isExported(*definition) || mayBeUsedByHostAlone(*definition))) {
    exported_.insert(definition);
  }
  // The instances of a device function are made only when an engine asks, so its template stands
  // in.
  const bool isLookedAt = runsOnDevice(*definition)
                              ? !(isTemplate && definition->hasAttr<clang::CUDAGlobalAttr>()) &&
                                    holdsLaunchOrClass(*definition)
                              : !isTemplate;
  if (isLookedAt) addUses(codeOf(*definition), definition);
  if (isPlainDeviceFunction(*definition) && !holdsLaunchOrClass(*definition))
    plainDeviceFunctions_.insert(definition);
}

bool Census::holdsLaunchOrClass(const FunctionDecl& function) {
  const FunctionDecl& written = asWritten(function);
  const auto [entry, isNew] = holds_.try_emplace(&written);
  if (isNew) {
    entry->second = anyWithin(written.getBody(), [](const clang::Stmt& node) {
      const auto* declarations = dyn_cast<clang::DeclStmt>(&node);
      return llvm::isa<clang::CUDAKernelCallExpr>(node) ||
             (declarations != nullptr &&
              llvm::any_of(declarations->decls(), llvm::IsaPred<clang::CXXRecordDecl>));
    });
  }
  return entry->second;
}

void Census::addUse(const clang::Decl* declaration, const FunctionDecl* user) {
  const FunctionDecl* function = declaration != nullptr ? declaration->getAsFunction() : nullptr;
  if (function == nullptr) return;
  if (user != nullptr) {
    users_[function->getCanonicalDecl()].insert(user);
  } else {
    namedByInitialisers_.insert(function->getCanonicalDecl());
  }
}

void Census::addCall(const clang::Expr& call, const FunctionDecl* user) {
  const FunctionDecl* callee = calleeOf(call);
  addUse(callee, user);
  for (const FunctionDecl* constructor : constructorsRunBy(call)) addUse(constructor, user);
  const bool launches = isLaunch(call);
  if (launches && user != nullptr) launchHolders_.insert(user);
  if (user != nullptr && runsOnDevice(*user)) return;
  if (callee == nullptr && llvm::isa<clang::CXXConstructExpr>(call)) return;  // An elided copy.
  if (callee != nullptr && runsOnHost(*callee) && (user == nullptr || !isMarkedForDevice(*user)))
    return;
  // The runtime and the standard library run no functor on the device, and a kernel in sight is
  // analysed.
  if (callee != nullptr ? hasUsersBody(*callee) || isRuntimeCall(*callee, "cuda") ||
                              llvm::StringRef(describeCallee(call)).starts_with("'std::")
                        : launches) {
    return;
  }
  for (const FunctionDecl* function : functorsPassedBy(call)) {
    if (!isMarkedForDevice(*function)) continue;
    functors_.push_back({{function, &call, user != nullptr && isMarkedForDevice(*user)}, user});
    if (callee == nullptr || !isParallelAlgorithm(*callee) || user == nullptr ||
        isMarkedForDevice(*user))
      continue;
    launchHolders_.insert(user);
    algorithmCalls_[&call] = user;
  }
}

void Census::addUses(Statements pending, const FunctionDecl* user) {
  while (!pending.empty()) {
    const clang::Stmt& node = *pending.pop_back_val();
    llvm::append_range(pending, partsOf(node));
    if (llvm::isa<clang::CallExpr, clang::CXXConstructExpr, clang::CXXInheritedCtorInitExpr,
                  clang::RecoveryExpr>(node)) {
      addCall(llvm::cast<clang::Expr>(node), user);
    } else if (const auto* name = dyn_cast<clang::DeclRefExpr>(&node)) {
      addUse(name->getDecl(), user);
      if (name->getDecl()->hasAttr<clang::CUDAConstantAttr>())
        namedConstants_.insert(name->getDecl()->getCanonicalDecl());
      for (const FunctionDecl* entry : entriesOfTable(*name->getDecl())) addUse(entry, user);
      const auto* function = dyn_cast<FunctionDecl>(name->getDecl());
      if (function != nullptr && hasUsersBody(*function)) addressTaken_.insert(function);
      if (function != nullptr && !function->isDefined())
        undefinedAddresses_.insert(function->getCanonicalDecl());
    } else if (const auto* lambda = dyn_cast<clang::LambdaExpr>(&node)) {
      for (const FunctionDecl* body : bodiesOf(*lambda)) {
        addUse(body, user);
        if (isMarkedForDevice(*body) && (user == nullptr || !runsOnDevice(*user)))
          functors_.push_back({{body}, user});
        // A library whose bodies are skipped may be all that calls a generic lambda.
        if (body->isDependentContext() && !runsOnDevice(*body)) addUses(codeOf(*body), body);
        addFunction(*body);
      }
    } else if (const auto* declarations = dyn_cast<clang::DeclStmt>(&node)) {
      for (const clang::Decl* local : declarations->decls()) {
        if (llvm::isa<clang::CXXRecordDecl>(local)) addDeclaration(*local);
      }
    }
  }
}

bool Census::isUsed(const FunctionDecl& function, Functions& asked) const {
  if (!asked.insert(&function)) return false;
  const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
  const bool isCalledUnseen = method != nullptr && !method->getParent()->isLambda() &&
                              (method->isVirtual() || llvm::isa<clang::CXXDestructorDecl>(method) ||
                               method->getOverloadedOperator() == clang::OO_Call);
  const bool isAskedFor =
      function.getASTContext().getSourceManager().isInMainFile(function.getLocation()) &&
      function.isExternallyVisible();
  return isExported(function) || isCalledUnseen || isAskedFor || isNamedByInitialiser(function) ||
         (function.isTemplateInstantiation() && usersOf(function).empty()) ||
         llvm::any_of(usersOf(function),
                      [&](const FunctionDecl* user) { return isUsed(*user, asked); });
}

std::vector<Kernel> Census::kernels() const {
  std::vector<Kernel> kernels;
  for (const auto& [written, kernel] : kernels_) kernels.push_back(kernel);
  return kernels;
}

std::vector<Functor> Census::functors() const {
  std::vector<Functor> functors;
  for (const auto& [functor, maker] : functors_) {
    Functions asked;
    if (maker == nullptr || isUsed(*maker, asked)) functors.push_back(functor);
  }
  return functors;
}

Functions Census::deviceEntries() const {
  Functions entries;
  for (const Functor& functor : functors()) entries.insert(functor.function);
  for (const FunctionDecl* function : exported_) {
    // One that the host can call too is taken to be there for the callers in sight.
    if (runsOnDevice(*function) || !function->isReferenced()) entries.insert(function);
  }
  for (const FunctionDecl* function : addressTaken_) {
    if (runsOnDevice(*function) && !function->hasAttr<clang::CUDAGlobalAttr>())
      entries.insert(function);
  }
  return entries;
}

Functions Census::helpers() const {
  Functions helpers = plainDeviceFunctions_;
  for (const FunctionDecl* entry : deviceEntries()) helpers.remove(&asWritten(*entry));
  return helpers;
}

llvm::ArrayRef<const FunctionDecl*> Census::usersOf(const FunctionDecl& function) const {
  const auto* const found = users_.find(function.getCanonicalDecl());
  return found != users_.end() ? found->second.getArrayRef()
                               : llvm::ArrayRef<const FunctionDecl*>();
}

llvm::SmallVector<const clang::VarDecl*> Census::fixedConstants() const {
  // Without a launch it may be a module, whose variables a driver finds by their names.
  if (launchHolders_.empty()) return {};
  return llvm::filter_to_vector(initialisers_, [&](const clang::VarDecl* variable) {
    const auto isExtern = std::mem_fn(&clang::VarDecl::hasExternalStorage);
    return variable->hasAttr<clang::CUDAConstantAttr>() &&
           !variable->getType().isConstQualified() &&
           !llvm::isa<clang::CXXConstructExpr>(variable->getInit()) &&
           !namedConstants_.contains(variable->getCanonicalDecl()) && !variable->isExternC() &&
           llvm::none_of(variable->redecls(), isExtern);
  });
}

Functions Census::pointedTo(clang::QualType type) const {
  if (type->isPointerType() || type->isMemberPointerType()) type = type->getPointeeType();
  Functions functions;
  for (const FunctionDecl* function : addressTaken_) {
    if (!type->isFunctionType() || type->isDependentType() ||
        function->getASTContext().hasSameFunctionTypeIgnoringExceptionSpec(type,
                                                                           function->getType()))
      functions.insert(function);
  }
  return functions;
}

llvm::SmallSetVector<const clang::CXXRecordDecl*, 4> Census::concreteClasses() const {
  llvm::SmallSetVector<const clang::CXXRecordDecl*, 4> classes;
  for (const FunctionDecl* method : virtuals_) {
    const clang::CXXRecordDecl* record = llvm::cast<clang::CXXMethodDecl>(method)->getParent();
    if (!record->isAbstract() && !record->isInvalidDecl()) classes.insert(record);
  }
  return classes;
}

Functions Census::overridersOf(const clang::CXXMethodDecl& method) const {
  Functions overriders;
  overriders.insert(method.getCanonicalDecl());
  for (const FunctionDecl* other : virtuals_) {
    if (overrides(*llvm::cast<clang::CXXMethodDecl>(other), method)) overriders.insert(other);
  }
  return overriders;
}

}  // namespace crl
