#include "engine/streams/stream_code.h"

#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <llvm/ADT/StringSet.h>

#include "frontend/census/functors.h"
#include "frontend/library/library_table.h"
#include "frontend/machine/types.h"
#include "frontend/source/source_location.h"
#include "frontend/source/statement_site.h"

namespace crl {
namespace {

using clang::FunctionDecl;
using llvm::StringRef;

/// Without one of these, or two streams in one function, all work is in one order.
constexpr StringRef kOverlapping[] = {
    "cudaStreamCreate",  "cudaMallocManaged", "cudaMallocHost",      "cudaHostAlloc",
    "cudaHostRegister",  "cudaMemcpyAsync",   "cudaMemcpy2DAsync",   "cudaMemcpyFromSymbolAsync",
    "cudaMallocAsync",   "cudaFreeAsync",     "cudaStreamWaitEvent", "cudaLaunchKernelEx",
    "cudaLaunchHostFunc"};

/// Of the C libraries that drive the GPU, or that wait for other threads, which may do so.
constexpr StringRef kWaitingPrefixes[] = {"cu", "nccl", "npp", "nv", "MPI_", "pthread_", "sem_"};
constexpr StringRef kWaitingClasses[] = {
    "thread", "jthread", "future", "shared_future", "__basic_future", "function",
    "mutex",  "barrier", "latch",  "lock_guard",    "unique_lock",    "condition_variable"};

bool startsWithAny(StringRef name, llvm::ArrayRef<StringRef> prefixes) {
  return llvm::any_of(prefixes, [&](StringRef prefix) { return name.starts_with(prefix); });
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
      const clang::QualType type = argument->getType();
      if (!type.isNull() && type->isPointerType() &&
          recordName(type->getPointeeType()) == "CUstream_st" && !argument->isDefaultArgument() &&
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

Functions StreamCode::entryPoints() {
  Functions holders;
  for (const FunctionDecl* function : census_.usedFunctions()) {
    if (isRuntimeCall(*function, "cuda") && startsWithAny(function->getName(), kOverlapping))
      holders.insert_range(census_.usersOf(*function));
  }
  for (const FunctionDecl* function : census_.launchHolders()) {
    if (overlapsByItself(*function)) holders.insert(function);
  }
  Functions seen;
  Functions entries;
  const auto add = [&](const FunctionDecl* function, const auto& self) -> void {
    if (runsOnDevice(*function) || !seen.insert(function)) return;
    for (const FunctionDecl* user : census_.usersOf(*function)) self(user, self);
    // Only a caller could give a lambda its captures, and nothing calls an unused inline function.
    const bool isUnused =
        census_.usersOf(*function).empty() && !isExported(*function) &&
        !function->getASTContext().getSourceManager().isInMainFile(function->getLocation());
    if (!isUnused && !function->isDependentContext()) entries.insert(function);
  };
  for (const FunctionDecl* holder : holders) add(holder, add);
  return entries;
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
