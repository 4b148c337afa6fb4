#pragma once

#include "frontend/census/launchers.h"
#include "frontend/interpreter/host_helpers.h"
#include "frontend/interpreter/launch.h"
#include "frontend/thread/symbolic_thread.h"
#include "model/unit_summary.h"

namespace crl {

/// The launches of a unit. Its host code is run from each entry point, and then from each function
/// that may be called in a way that those runs did not follow.
class HostLaunches {
 public:
  /// `calls` are those that other units make of this one's functions and kernels.
  HostLaunches(const ParsedUnit& unit, const Census& census,
               llvm::ArrayRef<ForeignCall> calls = {});
  /// Follows the host to its calls of the `foreign` functions and kernels instead.
  HostLaunches(const ParsedUnit& unit, const Census& census, Functions foreign);
  /// Follows the host from `entry` alone.
  HostLaunches(const ParsedUnit& unit, const Census& census, const clang::FunctionDecl& entry);

  /// Each with the function that its run began at, or null.
  using ForeignCalls = std::vector<std::pair<const clang::FunctionDecl*, ForeignCall>>;
  const ForeignCalls& foreignCalls() const { return foreignCalls_; }

  llvm::ArrayRef<Launch> of(const clang::FunctionDecl& instance) const;
  /// The functors that libraries run in parallel, as kernels.
  std::vector<Kernel> functors() const;
  /// Whether no run got as far as one of its launches.
  bool hasLostLaunch(const clang::FunctionDecl& instance) const {
    return withLostLaunch_.contains(&instance);
  }
  /// Whether its address goes where it was not followed.
  bool escapes(const clang::FunctionDecl& instance) const { return escaped_.contains(&instance); }
  const Census& census() const { return census_; }
  /// The symbolic thread that the launches' terms belong to.
  const SymbolicThread& thread() const { return thread_; }

 private:
  using Found = llvm::function_ref<void(Launch)>;

  /// Runs from the entries, and then from the leads, which grow by what the runs leave open.
  void runAll(const Functions& entries, Found found, Functions leads = {});
  /// Returns the launchers that may be called without the run having followed the call.
  Functions runFrom(const clang::FunctionDecl* entry, const clang::Expr* initialiser, Found found,
                    llvm::ArrayRef<const ForeignCall*> chain = {});
  /// Returns the leads.
  Functions runInitialisers(Found found);
  /// Returns the entry points that run only with the arguments of `calls`.
  Functions runCallsFromOtherUnits(llvm::ArrayRef<ForeignCall> calls, Functions& leads);
  void addForeignLaunch(const clang::FunctionDecl& kernel,
                        llvm::ArrayRef<const ForeignCall*> chain);
  void startRun();
  void runOpenEntries(const Functions& entries);
  void runHoldersOfUnlaunchedKernels();
  void runHoldersOfUnreachedAlgorithms();
  void demoteGuessedLaunches();
  bool namesLauncherOrKernel(const clang::Stmt& code) const;
  Functions candidatesOf(const clang::CallExpr& launch) const;

  const Census& census_;
  Launchers launchers_;
  HostHelpers helpers_;
  KernelModel model_;
  SymbolicThread thread_;
  llvm::MapVector<const clang::FunctionDecl*, std::vector<Launch>> launches_;
  Functions done_;
  Functions withLostLaunch_;
  Functions escaped_;
  Functions foreign_;
  ForeignCalls foreignCalls_;
};

}  // namespace crl
