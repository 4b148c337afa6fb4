#include "engine/streams/stream_code.h"

#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringSet.h>

#include "frontend/census/functors.h"
#include "frontend/library/library_table.h"
#include "frontend/source/source_location.h"
#include "frontend/source/statement_site.h"
#include "frontend/thread/types.h"

namespace crl {
namespace {

using clang::FunctionDecl;
using llvm::StringRef;

constexpr StringRef kOverlapping[] = {
    "cudaStreamCreate",   "cudaMallocManaged",         "cudaMallocHost",
    "cudaHostAlloc",      "cudaHostRegister",          "cudaMemcpyAsync",
    "cudaMemcpy2DAsync",  "cudaMemcpyFromSymbolAsync", "cudaMallocAsync",
    "cudaFreeAsync",      "cudaStreamWaitEvent",       "cudaLaunchKernelEx",
    "cudaLaunchHostFunc", "cudaGraphAddKernelNode"};

/// Of the C libraries that drive the GPU, or that wait for other threads, which may do so.
constexpr StringRef kWaitingPrefixes[] = {"cu", "nccl", "npp", "nv", "MPI_", "pthread_", "sem_"};
constexpr StringRef kWaitingClasses[] = {
    "thread", "jthread", "future", "shared_future", "__basic_future", "function",
    "mutex",  "barrier", "latch",  "lock_guard",    "unique_lock",    "condition_variable"};

bool isStream(clang::QualType type) {
  return !type.isNull() && type->isPointerType() &&
         recordName(type->getPointeeType()) == "CUstream_st";
}

/// What the preprocessor has left out may be a wait: a branch, or the body of a macro.
bool mayHideWait(const FunctionDecl& function) {
  clang::ASTContext& context = function.getASTContext();
  const clang::SourceManager& sources = context.getSourceManager();
  const StringRef text =
      clang::Lexer::getSourceText(sources.getExpansionRange(function.getBody()->getSourceRange()),
                                  sources, context.getLangOpts());
  if (text.empty() || text.contains("GridDependencySynchronize") || text.contains("griddepcontrol"))
    return true;
  if (function.isConstexpr()) return false;
  return text.contains("#if") || anyWithin(function.getBody(), [](const clang::Stmt& node) {
           const auto* nothing = llvm::dyn_cast<clang::NullStmt>(&node);
           return (nothing != nullptr && nothing->hasLeadingEmptyMacro()) ||
                  (llvm::isa<clang::DoStmt, clang::GCCAsmStmt, clang::CStyleCastExpr>(node) &&
                   node.getBeginLoc().isMacroID());
         });
}

bool isInMainFile(const FunctionDecl* function) {
  return function->getASTContext().getSourceManager().isInMainFile(function->getLocation());
}

bool mayUseStreamsInLibrary(const FunctionDecl& function) {
  const StringRef library = libraryOf(function);
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  const std::string owner = method != nullptr ? method->getParent()->getNameAsString() : "";
  if (library == "std" || library == "__gnu_cxx") return llvm::is_contained(kWaitingClasses, owner);
  if (!library.empty()) return library != "cuda" || owner.starts_with("stream");
  const std::string name = plainName(function);
  return method == nullptr && startsWithAny(name, kWaitingPrefixes) && !name.starts_with("nvtx");
}

/// Whether its own code names two streams, or reads or writes a variable of the device.
bool overlapsByItself(const FunctionDecl& function) {
  llvm::StringSet<> streams;
  return anyWithin(function.getBody(), [&](const clang::Stmt& node) {
    if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(&node)) {
      const clang::ValueDecl* named = name->getDecl();
      if (llvm::isa<clang::VarDecl>(named) && named->hasAttr<clang::CUDADeviceAttr>() &&
          !named->hasAttr<clang::CUDAConstantAttr>())
        return true;
    }
    const auto* call = llvm::dyn_cast<clang::CallExpr>(&node);
    if (call == nullptr) return false;
    for (const clang::Expr* argument : call->arguments()) {
      if (isStream(argument->IgnoreImpCasts()->getType()) && !argument->isDefaultArgument() &&
          !llvm::isa<clang::IntegerLiteral>(argument->IgnoreImpCasts()))
        streams.insert(textOf(argument->getSourceRange(), function.getASTContext()));
    }
    return streams.size() > 1;
  });
}

}  // namespace

StringRef runtimeName(StringRef name) {
  return name.starts_with("cuda") ? name.split('_').first : name;
}

bool takesStream(const FunctionDecl& function) {
  return llvm::any_of(function.parameters(), [](const clang::ParmVarDecl* parameter) {
    return isStream(parameter->getType().getNonReferenceType());
  });
}

bool mayNameDependencyWait(const FunctionDecl& kernel) {
  Functions reached;
  reached.insert(&kernel);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const FunctionDecl* function = reached[next]->getDefinition();
    if (isLibraryFunction(*reached[next])) {
      if (plainName(*reached[next]) == "cudaGridDependencySynchronize") return true;
      continue;
    }
    if (function == nullptr || !function->hasBody()) {
      if (!reached[next]->isTrivial()) return true;
      continue;
    }
    if (!function->isDefaulted() && mayHideWait(*function)) return true;
    anyWithin(function->getBody(), [&](const clang::Stmt& node) {
      if (const FunctionDecl* callee = calleeOf(node)) reached.insert(callee);
      return false;
    });
  }
  return false;
}

bool startsWithAny(StringRef name, llvm::ArrayRef<StringRef> prefixes) {
  return llvm::any_of(prefixes, [&](StringRef prefix) { return name.starts_with(prefix); });
}

bool letsWorkOverlap(StringRef name) { return startsWithAny(name, kOverlapping); }

llvm::MapVector<const FunctionDecl*, bool> StreamCode::entryPoints() {
  Functions holders;
  for (const FunctionDecl* function : census_.usedFunctions()) {
    if (isRuntimeCall(*function, "cuda") && letsWorkOverlap(function->getName()))
      holders.insert_range(census_.usersOf(*function));
  }
  Functions own;
  Functions queuers = census_.launchHolders();
  for (const FunctionDecl* function :
       llvm::concat<const FunctionDecl* const>(census_.launchHolders(), census_.undefined())) {
    if (takesStream(*function)) queuers.insert_range(census_.usersOf(*function));
  }
  for (const FunctionDecl* function : queuers) {
    if (overlapsByItself(*function)) own.insert(function);
  }
  own.insert_range(llvm::make_filter_range(holders, isInMainFile));
  Functions seen;
  llvm::MapVector<const FunctionDecl*, bool> entries;
  const auto add = [&](const FunctionDecl* function, bool isOwn, const auto& self) -> void {
    if (runsOnDevice(*function) || !seen.insert(function)) return;
    for (const FunctionDecl* user : census_.usersOf(*function)) self(user, isOwn, self);
    const bool isUnused =
        census_.usersOf(*function).empty() && !isExported(*function) && !isInMainFile(function);
    if (!isUnused && !function->isDependentContext()) entries[function] = isOwn;
  };
  for (const FunctionDecl* holder : own) add(holder, true, add);
  for (const FunctionDecl* holder : holders) add(holder, false, add);
  return entries;
}

Functions StreamCode::foreignLaunchers() {
  const auto takesOne = [](const FunctionDecl* function) { return takesStream(*function); };
  if (llvm::none_of(census_.undefined(), takesOne)) return {};
  Functions reached;
  for (const auto [entry, isOwn] : entryPoints()) {
    if (isOwn) reached.insert(entry);
  }
  Functions foreign;
  for (std::size_t next = 0; next < reached.size(); ++next) {
    anyWithin(reached[next]->getBody(), [&](const clang::Stmt& node) {
      const FunctionDecl* callee = calleeOf(node);
      if (callee == nullptr || isLibraryFunction(*callee)) return false;
      if (census_.undefined().contains(callee->getCanonicalDecl()))
        foreign.insert(callee->getCanonicalDecl());
      if (callee->isDefined() && !runsOnDevice(*callee)) reached.insert(callee->getDefinition());
      return false;
    });
  }
  return llvm::any_of(foreign, takesOne) ? foreign : Functions();
}

bool mayRunCodeOnRelease(clang::QualType container) {
  const clang::CXXRecordDecl* holder =
      container.isNull() ? nullptr : container->getAsCXXRecordDecl();
  if (holder == nullptr || libraryOf(*holder) != "std") return false;
  // A shared pointer's type does not show its deleter.
  if (recordName(container) == "shared_ptr" &&
      !Types::hasLayout(templateArguments(container)[0].getAsType()->getAsCXXRecordDecl()))
    return true;
  return llvm::any_of(templateArguments(container), [&](const clang::TemplateArgument& argument) {
    if (argument.getKind() != clang::TemplateArgument::Type) return false;
    const clang::QualType type = argument.getAsType();
    const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
    if (record == nullptr || !record->hasDefinition()) return type->isFunctionPointerType();
    if (!isUsers(*record)) return mayRunCodeOnRelease(type);
    const bool isDeleter = record->isEmpty();
    return isDeleter || record->hasNonTrivialDestructor();
  });
}

bool StreamCode::mayUseStreams(const clang::Stmt& code) {
  return anyWithin(&code, [&](const clang::Stmt& node) {
    if (llvm::isa<clang::CUDAKernelCallExpr, clang::RecoveryExpr>(node)) return true;
    const FunctionDecl* callee = calleeOf(node);
    if (callee == nullptr) return llvm::isa<clang::CallExpr>(node);
    const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(callee);
    return (method != nullptr && method->isVirtual() && isUsers(*method)) || mayUseStreams(*callee);
  });
}

bool StreamCode::mayUseStreams(const FunctionDecl& function) {
  if (const auto [known, isNew] = usesStreams_.try_emplace(&function); !isNew) return known->second;
  bool uses = false;
  const FunctionDecl* definition = nullptr;
  if (isLibraryFunction(function)) {
    uses = mayUseStreamsInLibrary(function);
  } else if (function.getBody(definition) == nullptr) {
    uses = !function.isTrivial() && !function.isDefaulted();
  } else {
    uses = llvm::any_of(codeOf(*definition),
                        [&](const clang::Stmt* code) { return mayUseStreams(*code); });
  }
  return usesStreams_[&function] = uses;
}

}  // namespace crl
