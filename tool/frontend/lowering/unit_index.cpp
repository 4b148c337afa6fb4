#include "frontend/lowering/unit_index.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>

#include "frontend/source/statement_site.h"

namespace crl {

using clang::FunctionDecl;
using llvm::dyn_cast;

namespace {

bool runsOnDevice(const FunctionDecl& function) {
  return function.hasAttr<clang::CUDAGlobalAttr>() ||
         (function.hasAttr<clang::CUDADeviceAttr>() && !function.hasAttr<clang::CUDAHostAttr>());
}

}  // namespace

UnitIndex::UnitIndex(clang::ASTContext& context) : sources_(context.getSourceManager()) {
  for (const clang::Decl* declaration : context.getTraversalScope()) addDeclaration(*declaration);
  for (const FunctionDecl* function : launchSites_) addLauncher(function);
  for (const auto& [written, kernel] : kernels_) {
    for (const FunctionDecl* instance : kernel.instances) {
      for (const FunctionDecl* user : usersOf(*instance)) addLauncher(user);
    }
  }
}

void UnitIndex::addDeclaration(const clang::Decl& declaration) {
  const clang::SourceLocation location = declaration.getLocation();
  if (location.isValid() && sources_.isInSystemHeader(sources_.getExpansionLoc(location))) return;
  if (const auto* function = dyn_cast<FunctionDecl>(&declaration)) {
    addFunction(*function);
  } else if (const auto* generic = dyn_cast<clang::FunctionTemplateDecl>(&declaration)) {
    addFunction(*generic->getTemplatedDecl());
    for (const FunctionDecl* instance : generic->specializations()) addFunction(*instance);
  } else if (const auto* family = dyn_cast<clang::ClassTemplateDecl>(&declaration)) {
    if (!family->isThisDeclarationADefinition()) return;
    for (const clang::Decl* instance : family->specializations()) addDeclaration(*instance);
  } else if (const auto* scope = dyn_cast<clang::DeclContext>(&declaration)) {
    for (const clang::Decl* member : scope->decls()) addDeclaration(*member);
  }
}

void UnitIndex::addFunction(const FunctionDecl& function) {
  const FunctionDecl* definition = function.getDefinition();
  if (definition == nullptr || !seen_.insert(definition).second) return;
  if (definition->hasAttr<clang::CUDAGlobalAttr>()) {
    const FunctionDecl* pattern = definition->getTemplateInstantiationPattern();
    const FunctionDecl* written = pattern != nullptr ? pattern : definition;
    Kernel& kernel = kernels_[written];
    kernel.written = written;
    if (!definition->isDependentContext() && definition->hasBody())
      kernel.instances.push_back(definition);
  }
  if (!definition->isDependentContext() && (!runsOnDevice(*definition) || holdsLaunch(*definition)))
    addUses(*definition);
}

bool UnitIndex::holdsLaunch(const FunctionDecl& function) {
  const FunctionDecl* pattern = function.getTemplateInstantiationPattern();
  const FunctionDecl* written = pattern != nullptr ? pattern : &function;
  const auto [entry, isNew] = holdsLaunch_.try_emplace(written);
  if (isNew)
    entry->second = anyWithin(written->getBody(), llvm::IsaPred<clang::CUDAKernelCallExpr>);
  return entry->second;
}

void UnitIndex::addUses(const FunctionDecl& user) {
  const auto use = [&](const clang::Decl* declaration) {
    const auto* function = llvm::dyn_cast_or_null<FunctionDecl>(declaration);
    if (function != nullptr) users_[function->getCanonicalDecl()].insert(&user);
  };
  llvm::SmallVector<const clang::Stmt*, 64> pending{user.getBody()};
  while (!pending.empty()) {
    const clang::Stmt* node = pending.pop_back_val();
    if (node == nullptr) continue;
    if (const auto* reference = dyn_cast<clang::DeclRefExpr>(node)) use(reference->getDecl());
    if (const auto* member = dyn_cast<clang::MemberExpr>(node)) use(member->getMemberDecl());
    if (const auto* made = dyn_cast<clang::CXXConstructExpr>(node)) use(made->getConstructor());
    if (const auto* call = dyn_cast<clang::CallExpr>(node)) {
      const FunctionDecl* callee = call->getDirectCallee();
      const bool isRuntimeLaunch = callee != nullptr && callee->getIdentifier() != nullptr &&
                                   callee->getName().starts_with("cudaLaunch");
      if (isRuntimeLaunch || llvm::isa<clang::CUDAKernelCallExpr>(call)) launchSites_.insert(&user);
    }
    if (const auto* lambda = dyn_cast<clang::LambdaExpr>(node)) {
      use(lambda->getCallOperator());
      addFunction(*lambda->getCallOperator());
      if (const clang::FunctionTemplateDecl* generic = lambda->getDependentCallOperator())
        addDeclaration(*generic);
      continue;
    }
    llvm::append_range(pending, node->children());
  }
}

void UnitIndex::addLauncher(const FunctionDecl* function) {
  if (!launchers_.insert(function)) return;
  for (const FunctionDecl* user : usersOf(*function)) addLauncher(user);
}

llvm::ArrayRef<const FunctionDecl*> UnitIndex::usersOf(const FunctionDecl& function) const {
  const auto found = users_.find(function.getCanonicalDecl());
  return found != users_.end() ? found->second.getArrayRef()
                               : llvm::ArrayRef<const FunctionDecl*>();
}

std::vector<Kernel> UnitIndex::kernels() const {
  std::vector<Kernel> kernels;
  for (const auto& [written, kernel] : kernels_) kernels.push_back(kernel);
  return kernels;
}

std::vector<const FunctionDecl*> UnitIndex::entryPoints() const {
  std::vector<const FunctionDecl*> entries;
  for (const FunctionDecl* function : launchers_) {
    // The arguments of a recursive call are not followed, nor those of calls on the device.
    if (usersOf(*function).empty() || llvm::is_contained(usersOf(*function), function) ||
        runsOnDevice(*function))
      entries.push_back(function);
  }
  return entries;
}

}  // namespace crl
