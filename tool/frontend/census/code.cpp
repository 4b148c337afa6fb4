#include "frontend/census/code.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/Builtins.h>
#include <clang/Basic/SourceManager.h>

namespace crl {
namespace {

using clang::FunctionDecl;
using llvm::dyn_cast;

/// Its initialiser runs when the program is compiled.
bool isConstant(const clang::VarDecl& variable) {
  return variable.isConstexpr() || variable.hasConstantInitialization();
}

}  // namespace

bool isUsers(const clang::Decl& declaration) {
  const clang::SourceManager& sources = declaration.getASTContext().getSourceManager();
  const clang::SourceLocation location = declaration.getLocation();
  return location.isValid() && !sources.isInSystemHeader(sources.getExpansionLoc(location));
}

bool runsOnDevice(const FunctionDecl& function) {
  return function.hasAttr<clang::CUDAGlobalAttr>() ||
         (function.hasAttr<clang::CUDADeviceAttr>() && !function.hasAttr<clang::CUDAHostAttr>());
}

bool isMarkedForDevice(const FunctionDecl& function) {
  return llvm::any_of(asWritten(function).specific_attrs<clang::CUDADeviceAttr>(),
                      [](const clang::Attr* mark) { return !mark->isImplicit(); });
}

bool isExported(const FunctionDecl& function) {
  return !function.isDependentContext() &&
         (function.getTemplateSpecializationKind() == clang::TSK_ExplicitInstantiationDefinition ||
          (function.isExternallyVisible() && !function.isInlined() &&
           !function.isTemplateInstantiation()));
}

const FunctionDecl& asWritten(const FunctionDecl& function) {
  // A member template of a class template's instance has its body in the class template.
  if (const clang::FunctionTemplateDecl* generic = function.getDescribedFunctionTemplate()) {
    const auto* member = generic->getInstantiatedFromMemberTemplate();
    if (member != nullptr && !function.isDefined()) return asWritten(*member->getTemplatedDecl());
  }
  const FunctionDecl* pattern = function.getTemplateInstantiationPattern();
  return *(pattern != nullptr ? pattern : &function);
}

bool hasUsersBody(const FunctionDecl& function) {
  return !function.isTrivial() && function.getBuiltinID() == 0 && isUsers(function) &&
         asWritten(function).isDefined();
}

Statements codeOf(const FunctionDecl& function) {
  Statements code;
  if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&function)) {
    for (const clang::CXXCtorInitializer* part : constructor->inits())
      code.push_back(part->getInit());
  }
  code.push_back(function.getBody());
  llvm::erase(code, nullptr);
  return code;
}

Statements partsOf(const clang::Stmt& node) {
  if (llvm::isa<clang::ConstantExpr, clang::UnaryExprOrTypeTraitExpr, clang::CXXNoexceptExpr,
                clang::PseudoObjectExpr>(node)) {
    return {};
  }
  const auto* call = dyn_cast<clang::CallExpr>(&node);
  if (call != nullptr && call->getBuiltinCallee() == clang::Builtin::BI__builtin_assume) return {};
  Statements parts;
  if (const auto* lambda = dyn_cast<clang::LambdaExpr>(&node)) {
    llvm::append_range(parts, lambda->capture_inits());
  } else if (const auto* argument = dyn_cast<clang::CXXDefaultArgExpr>(&node)) {
    parts.push_back(argument->getExpr());
  } else if (const auto* member = dyn_cast<clang::CXXDefaultInitExpr>(&node)) {
    parts.push_back(member->getExpr());
  } else if (const auto* declarations = dyn_cast<clang::DeclStmt>(&node)) {
    for (const clang::Decl* declaration : declarations->decls()) {
      const auto* variable = dyn_cast<clang::VarDecl>(declaration);
      // A constant may still hold a lambda, or the address of a function.
      if (variable != nullptr &&
          !(isConstant(*variable) && variable->getType()->isIntegralOrEnumerationType()))
        parts.push_back(variable->getInit());
    }
  } else {
    llvm::append_range(parts, node.children());
    if (const auto* list = dyn_cast<clang::InitListExpr>(&node))
      parts.push_back(list->getArrayFiller());
    // The name in a direct call takes no address.
    if (call != nullptr && call->getDirectCallee() != nullptr &&
        !llvm::isa<clang::MemberExpr>(call->getCallee()->IgnoreParenImpCasts()))
      parts.front() = nullptr;
    const auto* launch = dyn_cast<clang::CUDAKernelCallExpr>(&node);
    if (launch != nullptr && launch->getConfig() != nullptr) {
      llvm::erase(parts, launch->getConfig());
      llvm::append_range(parts, launch->getConfig()->arguments());
    }
  }
  llvm::erase(parts, nullptr);
  return parts;
}

const FunctionDecl* calleeOf(const clang::Stmt& node) {
  if (const auto* call = dyn_cast<clang::CallExpr>(&node)) return call->getDirectCallee();
  if (const auto* made = dyn_cast<clang::CXXConstructExpr>(&node))
    return made->isElidable() ? nullptr : made->getConstructor();
  const auto* inherited = dyn_cast<clang::CXXInheritedCtorInitExpr>(&node);
  return inherited != nullptr ? inherited->getConstructor() : nullptr;
}

bool isRuntimeCall(const FunctionDecl& callee, llvm::StringRef prefix) {
  return callee.getIdentifier() != nullptr && callee.getName().starts_with(prefix) &&
         !isUsers(callee);
}

llvm::StringRef libraryOf(const clang::Decl& declaration) {
  llvm::StringRef outermost;
  for (const clang::DeclContext* at = declaration.getDeclContext(); at; at = at->getParent()) {
    if (const auto* space = dyn_cast<clang::NamespaceDecl>(at)) outermost = space->getName();
  }
  return outermost;
}

bool isOfOtherLibrary(const clang::Decl& declaration, const clang::Decl& user) {
  const clang::SourceManager& sources = user.getASTContext().getSourceManager();
  const auto fileOf = [&](const clang::Decl& d) {
    return sources.getFileID(sources.getExpansionLoc(d.getLocation()));
  };
  const llvm::StringRef library = libraryOf(declaration);
  return !library.empty() && library != libraryOf(user) && fileOf(declaration) != fileOf(user);
}

bool isLaunch(const clang::Stmt& node) {
  if (llvm::isa<clang::CUDAKernelCallExpr>(node)) return true;
  const FunctionDecl* callee = calleeOf(node);
  return callee != nullptr && (isRuntimeCall(*callee, "cudaLaunchKernel") ||
                               isRuntimeCall(*callee, "cudaLaunchCooperativeKernel") ||
                               isRuntimeCall(*callee, "cudaGraphAddKernelNode"));
}

Functions bodiesOf(const clang::Decl& declaration) {
  Functions bodies;
  const auto* generic = dyn_cast<clang::FunctionTemplateDecl>(&declaration);
  if (generic != nullptr && !generic->specializations().empty()) {
    bodies.insert(generic->spec_begin(), generic->spec_end());
  } else if (const FunctionDecl* function = declaration.getAsFunction()) {
    bodies.insert(function);
  }
  return bodies;
}

Functions bodiesOf(const clang::LambdaExpr& lambda) {
  const clang::Decl* generic = lambda.getDependentCallOperator();
  return bodiesOf(generic != nullptr ? *generic : *lambda.getCallOperator());
}

std::string describeCallee(const clang::Stmt& call) {
  const FunctionDecl* callee = calleeOf(call);
  if (callee == nullptr) return "a call that could not be resolved";
  const bool constructs = llvm::isa<clang::CXXConstructorDecl>(callee);
  std::string name = constructs
                         ? llvm::cast<clang::CXXMethodDecl>(callee)->getParent()->getName().str()
                         : callee->getNameAsString();
  const llvm::StringRef outermost = libraryOf(*callee);
  return "'" + (outermost.empty() ? name : outermost.str() + "::" + name) + "'";
}

}  // namespace crl
