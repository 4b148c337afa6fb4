#include "engine/streams/stream_code.h"

#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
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
      const clang::QualType type = argument->IgnoreImpCasts()->getType();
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

bool letsWorkOverlap(StringRef name) { return startsWithAny(name, kOverlapping); }

llvm::MapVector<const FunctionDecl*, bool> StreamCode::entryPoints() {
  Functions holders;
  for (const FunctionDecl* function : census_.usedFunctions()) {
    if (isRuntimeCall(*function, "cuda") && letsWorkOverlap(function->getName()))
      holders.insert_range(census_.usersOf(*function));
  }
  Functions own;
  for (const FunctionDecl* function : census_.launchHolders()) {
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
