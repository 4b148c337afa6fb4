#include "engine/open_code.h"

#include <clang/Basic/CharInfo.h>
#include <llvm/ADT/StringMap.h>

#include "frontend/census/stores.h"
#include "frontend/library/functor_calls.h"
#include "frontend/source/signature.h"
#include "frontend/source/source_location.h"
#include "frontend/source/statement_site.h"

namespace crl {
namespace {

using clang::FunctionDecl;

class OpenStores {
 public:
  OpenStores(const ParsedUnit& unit, const Census& census, Functions reached)
      : unit_(unit), census_(census), reached_(std::move(reached)) {}

  void add(const FunctionDecl& function, const std::string& reason,
           KernelReport::Evidence evidence) {
    const FunctionDecl* written = asWritten(function).getDefinition();
    if (written == nullptr || (unit_.isWanted && !unit_.isWanted(*written))) return;
    SkippedCode skipped(census_, SkippedCode::kDevice);
    skipped.addLead(function, {{}, reason});
    skipped.followLeads(unit_.instantiate);
    for (const FunctionDecl* lead : skipped.leads)
      reached_.insert(asWritten(*lead).getCanonicalDecl());
    KernelReport report{.name = kernelName(*written),
                        .location = placeOf(*written),
                        .status = KernelStatus::Partial,
                        .reason = reason,
                        .evidence = evidence};
    addOpenStores(report, skipped, unit_.context);
    if (!report.stores.empty()) reports.push_back(std::move(report));
  }

  bool isReached(const FunctionDecl& function) const {
    return reached_.contains(asWritten(function).getCanonicalDecl());
  }

  const Functions& reached() const { return reached_; }

  std::vector<KernelReport> reports;

 private:
  const ParsedUnit& unit_;
  const Census& census_;
  Functions reached_;
};

/// By each functor's operator as it is written, the calls that were judged as its launches.
using JudgedCalls = llvm::DenseMap<const FunctionDecl*, llvm::DenseSet<const clang::Expr*>>;

/// A judged call runs one operator of its functor, and those of its iterators.
bool isSettledBy(const FunctionDecl& written, const clang::Expr& call, const JudgedCalls& judged,
                 const Functions& reached) {
  const FunctionDecl* callee = calleeOf(call);
  const bool hasIterators = callee == nullptr || libraryOf(*callee) != "Kokkos";
  return llvm::any_of(judged, [&](const auto& entry) {
    return entry.second.contains(&call) &&
           (!hasIterators || entry.first->getParent() == written.getParent() ||
            (reached.contains(&written) && !judged.contains(&written)));
  });
}

}  // namespace

bool isUnusedWrapper(const Kernel& kernel) {
  const FunctionDecl& written = *kernel.written;
  if (!kernel.instances.empty() || !written.hasBody() ||
      written.getASTContext().getSourceManager().isInMainFile(written.getLocation()))
    return false;
  bool handsOver = false;
  const bool doesMore = anyWithin(written.getBody(), [&](const clang::Stmt& node) {
    const auto* call = llvm::dyn_cast<clang::CallExpr>(&node);
    if (call == nullptr)
      return targetOf(node) != nullptr || llvm::isa<clang::AsmStmt, clang::RecoveryExpr>(node);
    const clang::Expr* callee = call->getCallee()->IgnoreParens();
    const bool isGiven = llvm::isa<clang::DependentScopeDeclRefExpr>(callee) ||
                         callee->getType()->isTemplateTypeParmType();
    handsOver |= isGiven;
    return !isGiven && call->getNumArgs() > 0;
  });
  return handsOver && !doesMore;
}

KernelReport withAdviceForFunctor(KernelReport report, llvm::ArrayRef<Launch> launches) {
  if (!launches.front().functor->team.empty()) return report;
  for (Finding& finding : report.findings) {
    if (finding.harm == StoreClass::MissingSync && !finding.notes.empty())
      finding.notes.back().message =
          "nothing orders two calls of a functor: write to a separate buffer, or make two passes";
  }
  return report;
}

std::string addOpenStores(KernelReport& report, const SkippedCode& skipped,
                          const clang::ASTContext& context) {
  std::string overlooked;
  for (const auto& [statement, holder, trail, standsForStores] : skipped.open) {
    if (!isUsers(*holder.function) || !(standsForStores || isStore(*statement, holder))) continue;
    if (overlooked.empty() && !trail.isAllowedFor) overlooked = trail.reason;
    const clang::Stmt* subject = targetOf(*statement) != nullptr ? targetOf(*statement) : statement;
    StoreReport store{.location = locationOf(statement->getSourceRange(), context),
                      .text = textOf(subject->getSourceRange(), context),
                      .reason = trail.reason};
    for (const clang::Expr* call : trail.via) {
      if (!context.getSourceManager().isInSystemHeader(call->getExprLoc()))
        store.via.push_back(locationOf(call->getSourceRange(), context));
    }
    if (store.location.line != 0) report.stores.push_back(std::move(store));
  }
  return overlooked;
}

void doubtExposedStores(KernelReport& report, const KernelVerdict& verdict,
                        const KernelModel& model, const SkippedCode& skipped) {
  llvm::StringMap<std::string> reasons;
  for (const auto& [variable, accessor] : skipped.exposedVariables()) {
    const std::string name = variable->getNameAsString();
    reasons[name] = accessor + " may access '" + name + "'";
  }
  if (reasons.empty()) return;
  llvm::DenseMap<int, std::string> bySite;
  for (const Access& access : model.accesses) {
    // What a variable's pointers lead to is named by an expression that starts with the variable.
    const llvm::StringRef variable =
        llvm::StringRef(model.objects[access.object].name).take_while([](char letter) {
          return clang::isAsciiIdentifierContinue(letter);
        });
    if (access.writes && reasons.contains(variable)) bySite[access.site] = reasons[variable];
  }
  for (auto [store, judged] : llvm::zip_equal(report.stores, verdict.stores)) {
    if (store.storeClass >= StoreClass::Undecided || !bySite.contains(judged.site)) continue;
    store.storeClass = StoreClass::Undecided;
    store.reason = bySite[judged.site];
  }
}

std::vector<KernelReport> reportsBesideKernels(const ParsedUnit& unit, const Census& census,
                                               Functions reached, const HostLaunches* host) {
  using enum KernelReport::Evidence;
  OpenStores listing(unit, census, std::move(reached));
  JudgedCalls judged;
  for (const Kernel& kernel : host != nullptr ? host->functors() : std::vector<Kernel>()) {
    for (const FunctionDecl* instance : kernel.instances) {
      for (const Launch& launch : host->of(*instance))
        judged[kernel.written->getCanonicalDecl()].insert(launch.call);
    }
  }
  const Functions inKernels = listing.reached();
  for (const auto [function, handedTo, isHandedOnDevice] : census.functors()) {
    const FunctionDecl* written = asWritten(*function).getCanonicalDecl();
    if (handedTo == nullptr || isSettledBy(*written, *handedTo, judged, inKernels) ||
        (isHandedOnDevice && inKernels.contains(written)))
      continue;
    listing.add(*function, describeCallee(*handedTo) + " runs it, and is not followed",
                judged.contains(written) ? Launched : Assumed);
  }
  const bool hasJudgedAll = !unit.isWanted || llvm::all_of(census.kernels(), [&](const Kernel& k) {
    return unit.isWanted(*k.written);
  });
  const Functions entries = census.deviceEntries();
  // A caller goes first, and lists the stores of its callees.
  for (const bool hasCaller : {false, true}) {
    if (hasCaller && !hasJudgedAll) break;  // The caller may be a kernel that was left out.
    for (const FunctionDecl* function : entries) {
      if (function->isReferenced() == hasCaller && !listing.isReached(*function))
        listing.add(*function, "no kernel in sight calls it", Uncalled);
    }
  }
  return std::move(listing.reports);
}

}  // namespace crl
