#include "project/lint_project.h"

#include <llvm/ADT/STLExtras.h>

#include "project/collector.h"
#include "project/linker.h"
#include "project/planning/planner.h"
#include "project/scheduler.h"

namespace crl {

llvm::Expected<LintResult> lintProject(const LintRequest& request) {
  llvm::Expected<Plan> plan = makePlan(request);
  if (!plan) return plan.takeError();

  Scheduler scheduler(request, plan->analysis, plan->toolchain);
  std::vector<Unit> all;
  std::vector<UnitOutcome> outcomes;
  std::set<std::string> read;
  for (std::vector<Unit> units = std::move(plan->units); !units.empty();
       units = takeOutermost(plan->reserves)) {
    for (auto [unit, outcome] : llvm::zip(units, scheduler.lint(units))) {
      read.insert(unit.path);
      read.insert(outcome.filesRead.begin(), outcome.filesRead.end());
      all.push_back(std::move(unit));
      outcomes.push_back(std::move(outcome));
    }
    std::erase_if(plan->reserves, [&](const Unit& unit) { return read.contains(unit.path); });
  }
  // An editor's quick check is of one unit.
  if (llvm::none_of(all, [](const Unit& unit) { return unit.focus.has_value(); })) {
    if (llvm::Error error = linkUnits(request, *plan, scheduler, all, outcomes)) return error;
  }
  Collector collector(*plan);
  for (auto [unit, outcome] : llvm::zip(all, outcomes)) collector.add(unit, std::move(outcome));
  return collector.finish();
}

}  // namespace crl
