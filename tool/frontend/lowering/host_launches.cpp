#include "frontend/lowering/host_launches.h"

#include <clang/AST/DeclTemplate.h>

#include "frontend/census/skipped_code.h"
#include "frontend/interpreter/interpreter.h"
#include "frontend/lowering/foreign_calls.h"
#include "frontend/source/signature.h"
#include "frontend/source/statement_site.h"
#include "model/limits.h"

namespace crl {

using clang::FunctionDecl;
using llvm::dyn_cast;

namespace {

/// The type of a launch's pointer to its kernel, as far as the call shows it.
clang::QualType kernelTypeOf(const clang::CallExpr& launch, const clang::ASTContext& context) {
  if (llvm::isa<clang::CUDAKernelCallExpr>(launch)) return launch.getCallee()->getType();
  // In the runtime's calls it is the first or the second argument, before those of the kernel.
  for (const clang::Expr* argument :
       llvm::ArrayRef(launch.getArgs(), launch.getNumArgs()).take_front(2)) {
    const clang::QualType type = argument->IgnoreParenCasts()->getType();
    if (!type.isNull() && type->isFunctionPointerType()) return type;
  }
  return context.VoidPtrTy;
}

/// Hands over each call of a foreign function as if it were a launch.
class ForeignCallObserver : public RunObserver {
 public:
  ForeignCallObserver(const Functions& foreign, llvm::function_ref<void(Launch)> found)
      : foreign_(foreign), found_(found) {}

  void noteUnknownCall(LibraryCall& call) override {
    SymbolicThread& thread = call.thread;
    if (call.callee == nullptr || !foreign_.contains(call.callee->getCanonicalDecl()) ||
        thread.run.rehearsing || thread.run.isDead())
      return;
    Launch details{.kernel = call.callee->getCanonicalDecl(), .call = call.expression};
    for (const auto [parameter, argument] : llvm::zip(call.callee->parameters(), call.arguments)) {
      const clang::QualType type = parameter->getType();
      if (type->isReferenceType() || type->isPointerType()) {
        const Term address = type->isReferenceType() ? thread.addressOf(argument)
                                                     : thread.pointee(argument, nullptr).address;
        details.arguments.push_back(scalarValue(address, kPointerSize));
      } else {
        details.arguments.push_back(thread.load(argument).value);
      }
    }
    details.path = thread.run.path;
    found_(std::move(details));
  }

 private:
  const Functions& foreign_;
  llvm::function_ref<void(Launch)> found_;
};

}  // namespace

HostLaunches::HostLaunches(const ParsedUnit& unit, const Census& census, Functions foreign)
    : census_(census),
      launchers_(census, foreign),
      thread_(unit, model_, true),
      foreign_(std::move(foreign)) {
  const auto drop = [](const Launch&) {};
  runAll(launchers_.entryPoints(), drop, runInitialisers(drop));
  const std::size_t made = foreignCalls_.size();
  runAll(launchers_.openEntryPoints(), drop);
  for (auto& [caller, call] : llvm::drop_begin(foreignCalls_, made)) call.needsCaller = true;
  for (const FunctionDecl* function : escaped_) {
    if (foreign_.contains(function))
      foreignCalls_.push_back({nullptr, {.callee = signatureOf(*function)}});
  }
}

HostLaunches::HostLaunches(const ParsedUnit& unit, const Census& census,
                           llvm::ArrayRef<ForeignCall> calls)
    : census_(census), launchers_(census), thread_(unit, model_, true) {
  const auto keep = [&](Launch launch) { launches_[launch.kernel].push_back(std::move(launch)); };
  Functions leads = runInitialisers(keep);
  Functions open = runCallsFromOtherUnits(calls, leads);
  Functions entries = launchers_.entryPoints();
  entries.set_subtract(open);
  runAll(entries, keep, std::move(leads));
  open.set_union(launchers_.openEntryPoints());
  runOpenEntries(open);
  runHoldersOfUnlaunchedKernels();
  runHoldersOfUnreachedAlgorithms();
  demoteGuessedLaunches();
}

HostLaunches::HostLaunches(const ParsedUnit& unit, const Census& census, const FunctionDecl& entry)
    : census_(census), launchers_(census), thread_(unit, model_, true) {
  runFrom(&entry, nullptr,
          [&](Launch launch) { launches_[launch.kernel].push_back(std::move(launch)); });
}

/// A shape that is computed from stand-ins may be one that no caller asks for. Beside launches that
/// were followed, it can cast doubt but cannot be a witness.
void HostLaunches::demoteGuessedLaunches() {
  const auto isConstant = [](const Cell& cell) { return cell.term.is(Op::Constant); };
  for (const Kernel& kernel : census_.kernels()) {
    const bool isFollowed = llvm::any_of(kernel.instances, [&](const FunctionDecl* instance) {
      return llvm::any_of(of(*instance), [](const Launch& launch) {
        return launch.standing == Launch::kSeen && !launch.hasStandIns;
      });
    });
    for (const FunctionDecl* instance : kernel.instances) {
      if (!isFollowed || !launches_.contains(instance)) continue;
      for (Launch& launch : launches_[instance]) {
        if (launch.hasStandIns && launch.standing == Launch::kSeen &&
            !llvm::all_of(llvm::concat<const Cell>(launch.grid, launch.block), isConstant))
          launch.standing = Launch::kPossible;
      }
    }
  }
}

Functions HostLaunches::runInitialisers(Found found) {
  Functions leads;
  for (const clang::VarDecl* variable : census_.initialisers()) {
    if (namesLauncherOrKernel(*variable->getInit()))
      leads.set_union(runFrom(nullptr, variable->getInit(), found));
  }
  return leads;
}

Functions HostLaunches::runCallsFromOtherUnits(llvm::ArrayRef<ForeignCall> calls,
                                               Functions& leads) {
  Functions called;
  for (const FunctionDecl* function : calls.empty() ? Functions() : census_.exported()) {
    const auto chains = chainsTo(signatureOf(*function), calls);
    const bool isKernel = function->hasAttr<clang::CUDAGlobalAttr>();
    if (chains.empty() || (!isKernel && !launchers_.contains(*function))) continue;
    const bool areAllFollowed =
        llvm::none_of(chains, [](const auto& chain) { return chain.empty(); });
    for (const auto& chain : chains) {
      if (chain.empty()) continue;
      const auto keep = [&](Launch launch) {
        launch.origin = chain.front()->location;
        launches_[launch.kernel].push_back(std::move(launch));
      };
      if (!isKernel) leads.set_union(runFrom(function, nullptr, keep, chain));
      if (isKernel) addForeignLaunch(*function, chain);
    }
    if (isKernel && !areAllFollowed) withLostLaunch_.insert(function);
    // Those of its callers that are recursive or virtual are not followed.
    const auto* method = dyn_cast<clang::CXXMethodDecl>(function);
    if (!isKernel && areAllFollowed && census_.usersOf(*function).empty() &&
        (method == nullptr || !method->isVirtual()))
      called.insert(function);
  }
  return called;
}

void HostLaunches::addForeignLaunch(const FunctionDecl& kernel,
                                    llvm::ArrayRef<const ForeignCall*> chain) {
  startRun();
  // An expression of this unit stands for the launch.
  Launch launch{.kernel = &kernel,
                .call = new (thread_.context) clang::OpaqueValueExpr(
                    kernel.getLocation(), thread_.context.VoidTy, clang::VK_PRValue),
                .arguments = importCall(thread_, chain),
                .origin = chain.back()->location};
  for (Value* shape : {&launch.block, &launch.grid}) {
    *shape = launch.arguments.back();
    launch.arguments.pop_back();
  }
  launch.path = thread_.run.path;
  if (!launch.path.isFalse()) launches_[&kernel].push_back(std::move(launch));
}

void HostLaunches::runOpenEntries(const Functions& entries) {
  llvm::DenseSet<std::pair<const FunctionDecl*, const clang::Expr*>> reached;
  for (const auto& [kernel, launches] : launches_) {
    for (const Launch& launch : launches) reached.insert({kernel, launch.call});
  }
  runAll(entries, [&](Launch launch) {
    const bool isNew = !reached.contains({launch.kernel, launch.call});
    if (launch.standing == Launch::kPossible && !isNew) return;
    if (!isNew) launch.standing = Launch::kOpen;
    launches_[launch.kernel].push_back(std::move(launch));
  });
}

/// A launch that no caller reaches still shows how its kernel is meant to run.
void HostLaunches::runHoldersOfUnlaunchedKernels() {
  Functions unlaunched;
  Functions holders;
  for (const Kernel& kernel : census_.kernels()) {
    for (const FunctionDecl* instance : kernel.instances) {
      if (!of(*instance).empty()) continue;
      unlaunched.insert(instance);
      holders.insert_range(census_.usersOf(*instance));
    }
  }
  runAll(holders, [&](Launch launch) {
    if (unlaunched.contains(launch.kernel)) launches_[launch.kernel].push_back(std::move(launch));
  });
}

void HostLaunches::runHoldersOfUnreachedAlgorithms() {
  auto unreached = census_.algorithmCalls();
  for (const auto& [kernel, launches] : launches_) {
    for (const Launch& launch : launches) unreached.erase(launch.call);
  }
  Functions holders;
  holders.insert_range(llvm::make_second_range(unreached));
  runAll(holders, [&](Launch launch) {
    if (unreached.contains(launch.call)) launches_[launch.kernel].push_back(std::move(launch));
  });
}

void HostLaunches::runAll(const Functions& entries, Found found, Functions leads) {
  for (const FunctionDecl* entry : entries) {
    if (done_.insert(entry)) leads.set_union(runFrom(entry, nullptr, found));
  }
  const auto foundByLead = [&](Launch launch) {
    launch.hasStandIns = true;
    found(std::move(launch));
  };
  for (std::size_t next = 0; next < leads.size(); ++next) {
    if (done_.insert(leads[next])) leads.set_union(runFrom(leads[next], nullptr, foundByLead));
  }
}

void HostLaunches::startRun() {
  model_.threadIdx = model_.blockIdx = model_.blockDim = model_.gridDim =
      Axes{thread_.pool.constant(1), thread_.pool.constant(1), thread_.pool.constant(1)};
  thread_.run.restore({thread_.pool.boolean(true), {}});
  thread_.run.jumps.clear();
  thread_.pool.renewWork();
  thread_.run.stepsLeft = limits::kStepsOnHost;
  thread_.sites.coverage = {};
}

Functions HostLaunches::runFrom(const FunctionDecl* entry, const clang::Expr* initialiser,
                                Found found, llvm::ArrayRef<const ForeignCall*> chain) {
  const Run& run = thread_.run;
  startRun();
  const auto leadsToLaunch = [&](const FunctionDecl& f) {
    return launchers_.contains(f) || foreign_.contains(f.getCanonicalDecl());
  };
  const auto candidates = [&](const clang::CallExpr& launch) { return candidatesOf(launch); };
  Functions launched;
  std::vector<Value> arguments;
  // No pointer reaches a function of a header that this unit never names and no other can call.
  const auto* method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(entry);
  const bool isUnused = entry != nullptr && !entry->isReferenced() && !isExported(*entry) &&
                        (method == nullptr || !method->isVirtual()) &&
                        !thread_.context.getSourceManager().isInMainFile(entry->getLocation());
  const auto note = [&](Launch launch) {
    if (isUnused && launch.standing == Launch::kPossible) return;
    launched.insert(launch.kernel);
    if (foreign_.contains(launch.kernel))
      foreignCalls_.emplace_back(entry, exportCall(thread_, launch, arguments));
    found(std::move(launch));
  };
  ForeignCallObserver observer(foreign_, note);
  Interpreter interpreter(thread_, {leadsToLaunch, note, candidates, &helpers_},
                          foreign_.empty() ? nullptr : &observer);
  if (entry != nullptr) {
    arguments = interpreter.anyArguments(*entry);
    for (auto [argument, given] : llvm::zip(arguments, importCall(thread_, chain))) {
      for (const Cell& cell : given)
        overwrite(argument, cell.offset, cell.size, scalarValue(cell.term, cell.size));
    }
    interpreter.runEntry(*entry, arguments);
  } else {
    interpreter.runInitialiser(*initialiser);
  }

  // A jump that is left over went backwards, so the launches may repeat with other values.
  if (!run.jumps.empty()) withLostLaunch_.set_union(launched);
  SkippedCode skipped(census_, SkippedCode::kHost);
  const bool isWhole = thread_.sites.coverage.isWhole && run.jumps.empty();
  skipped.addRun(thread_.sites.coverage, isWhole ? "" : "its run was cut short", initialiser);
  Functions open;
  for (const FunctionDecl* lead : skipped.leads) {
    if (lead->hasAttr<clang::CUDAGlobalAttr>()) escaped_.insert(lead->getDefinition());
    if (launchers_.contains(*lead)) open.insert(lead->getDefinition());
  }
  // `SkippedCode` does not follow the address of a function that has no body here.
  for (const FunctionDecl* function : foreign_) {
    const bool isCalled = thread_.sites.coverage.calledThroughPointer.contains(function);
    if (!isWhole || (census_.isAddressTaken(*function) && !isCalled)) escaped_.insert(function);
  }
  for (const SkippedCode::OpenStatement& statement : skipped.open) {
    if (!isLaunch(*statement.statement)) continue;
    if (statement.holder.function != entry) {
      open.insert(statement.holder.function);
    } else {
      withLostLaunch_.set_union(candidatesOf(*llvm::cast<clang::CallExpr>(statement.statement)));
    }
  }
  open.remove(nullptr);
  return open;
}

bool HostLaunches::namesLauncherOrKernel(const clang::Stmt& code) const {
  return anyWithin(&code, [&](const clang::Stmt& node) {
    const auto* name = dyn_cast<clang::DeclRefExpr>(&node);
    const FunctionDecl* function = name ? name->getDecl()->getAsFunction() : calleeOf(node);
    return isLaunch(node) ||
           (function != nullptr &&
            (launchers_.contains(*function) || foreign_.contains(function->getCanonicalDecl()) ||
             function->hasAttr<clang::CUDAGlobalAttr>()));
  });
}

/// The kernels that a launch names; or else those that its pointer may lead to.
Functions HostLaunches::candidatesOf(const clang::CallExpr& launch) const {
  const bool isWritten = llvm::isa<clang::CUDAKernelCallExpr>(launch);
  Functions named;
  anyWithin(isWritten ? launch.getCallee() : &launch, [&](const clang::Stmt& node) {
    if (const auto* name = dyn_cast<clang::DeclRefExpr>(&node))
      named.insert(name->getDecl()->getAsFunction());
    if (const auto* overloads = dyn_cast<clang::OverloadExpr>(&node)) {
      for (const clang::NamedDecl* candidate : overloads->decls()) {
        const clang::NamedDecl* declared = candidate->getUnderlyingDecl();
        named.insert(declared->getAsFunction());
        if (const auto* generic = dyn_cast<clang::FunctionTemplateDecl>(declared))
          named.insert_range(generic->specializations());
      }
    }
    return false;
  });
  const auto isNoKernel = [](const FunctionDecl* function) {
    return function == nullptr || !function->hasAttr<clang::CUDAGlobalAttr>();
  };
  named.remove_if(isNoKernel);
  if (named.empty()) {
    named = census_.pointedTo(kernelTypeOf(launch, thread_.context));
  }
  Functions kernels;
  for (const FunctionDecl* function : named) {
    if (!isNoKernel(function) && function->isDefined()) kernels.insert(function->getDefinition());
  }
  return kernels;
}

std::vector<Kernel> HostLaunches::functors() const {
  llvm::MapVector<const FunctionDecl*, Kernel> kernels;
  for (const auto& [method, launches] : launches_) {
    if (launches.empty() || !launches.front().functor) continue;
    const FunctionDecl* written = asWritten(*method).getDefinition();
    if (written == nullptr) written = method;
    kernels[written].written = written;
    kernels[written].instances.push_back(method);
  }
  const auto all = llvm::make_second_range(kernels);
  return {all.begin(), all.end()};
}

llvm::ArrayRef<Launch> HostLaunches::of(const FunctionDecl& instance) const {
  const auto* const found = launches_.find(&instance);
  return found != launches_.end() ? llvm::ArrayRef(found->second) : llvm::ArrayRef<Launch>();
}

}  // namespace crl
