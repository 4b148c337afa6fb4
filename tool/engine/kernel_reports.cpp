#include "engine/kernel_reports.h"

#include <llvm/ADT/StringExtras.h>

#include <llvm/Support/Path.h>
#include "engine/fixes.h"
#include "engine/open_reasons.h"
#include "frontend/source/barrier_fix.h"
#include "rules/findings.h"

namespace crl {
namespace {

std::vector<std::string> namesOf(const Assumptions& assumptions) {
  std::vector<std::string> names;
  for (const Assumption assumption : assumptions) names.emplace_back(nameOf(assumption));
  return names;
}

/// Two stores that harm each other in the same way make one finding, at the earlier or plainer one.
bool isToldByOther(const Conflict& conflict, const KernelVerdict& verdict) {
  const bool isMutual =
      conflict.hazard == Hazard::LateStore || conflict.hazard == Hazard::PlainAgainstAtomic ||
      conflict.hazard == Hazard::MixedWidths || conflict.hazard == Hazard::BitFieldUnit;
  const auto rank = [](const Access& a) { return std::pair(a.isAtomic(), a.site); };
  return isMutual && rank(*conflict.other) < rank(*conflict.store) &&
         llvm::any_of(
             verdict.stores,
             [&](const StoreVerdict& store) {
               return store.site == conflict.other->site && store.conflict &&
                      store.conflict->hazard == conflict.hazard &&
                      store.conflict->other->site == conflict.store->site &&
                      levelOf(*store.conflict) >= levelOf(conflict);
             });
}

/// Shows the places where barriers were found to clear the race, in place of the general remedy.
void addBarrierFix(Finding& finding, const Advice& advice, const KernelLowering& lowering,
                   const clang::ASTContext& context) {
  if (advice.statements.empty()) return;
  const std::string barrier =
      advice.mend == Advice::Mend::WarpBarrier ? "__syncwarp()" : "__syncthreads()";
  std::vector<const clang::Stmt*> statements;
  for (const int site : advice.statements) {
    statements.push_back(&lowering.statementAt(site));
    const Location place = lowering.sites().describe(site, context).location;
    finding.notes.push_back(
        {{place.file, place.line, place.column, place.line, place.column + 1},
         (advice.statements.size() == 1 ? "a " + barrier + " before this statement clears the race"
                                        : "it takes two calls of " + barrier +
                                              " to clear the race, one before this statement") +
             ", and does not diverge"});
  }
  finding.fix = suggestBarriers(statements, barrier, context);
}

Note contradictionOf(const StatedFact& fact, const KernelModel& model) {
  const std::string kernel = "'" + (model.instance.empty() ? model.name : model.instance) + "'";
  if (!model.launch) return {fact.location, "'" + fact.text + "' cannot hold in kernel " + kernel};
  return {fact.location, "'" + fact.text + "' cannot hold for the launch of " + kernel + " at " +
                             llvm::sys::path::filename(model.launch->file).str() + ":" +
                             std::to_string(model.launch->line)};
}

}  // namespace

void addVerdicts(KernelReport& report, const KernelVerdict& verdict, const KernelModel& model,
                 const KernelLowering& lowering, clang::ASTContext& context) {
  report.assumptions = namesOf(verdict.assumptions);
  const bool isCutShort = !model.unreliable && !verdict.passedLimit.empty();
  report.reason = isCutShort ? verdict.passedLimit : model.gap;
  if (model.unreliable || isCutShort) report.loss = Loss::Limit;
  if (report.reason.empty() && !verdict.undecidedBarriers.empty()) {
    const auto& [barrier, cause] = verdict.undecidedBarriers.front();
    report.reason = "whether its barrier on line " +
                    std::to_string(model.sites[barrier->site].location.line) +
                    " diverges is not known: " + cause;
  }
  if (!report.reason.empty()) report.status = KernelStatus::Partial;
  report.faultyFacts = lowering.faultyFacts();
  for (const StatedFact* fact : verdict.contradicted)
    report.faultyFacts.push_back(contradictionOf(*fact, model));
  const auto add = [&](const Conflict& conflict) -> Finding& {
    report.findings.push_back(findingOf(conflict, model));
    report.findings.back().kernel = report.name;
    return report.findings.back();
  };
  for (const StoreVerdict& store : verdict.stores) {
    const Site& site = model.sites[store.site];
    Assumptions used = model.assumptions;
    used.insert(store.assumptions.begin(), store.assumptions.end());
    std::string reason = used.empty() ? "" : "assuming " + llvm::join(namesOf(used), ", ");
    if (store.storeClass == StoreClass::Undecided) reason = withWayToSettle(store.reason);
    report.stores.push_back(
        {site.location, site.via, store.storeClass, site.text, std::move(reason)});
    if (!store.conflict || isToldByOther(*store.conflict, verdict)) continue;
    Finding& finding = add(*store.conflict);
    addAtomicFix(finding, *store.conflict, model, lowering.statementAt(store.site), context);
    addBarrierFix(finding, store.conflict->advice, lowering, context);
  }
  for (const Conflict& barrier : verdict.divergentBarriers) add(barrier);
}

}  // namespace crl
