#include "project/lint_project.h"

#include <llvm/ADT/STLExtras.h>

#include "project/collector.h"
#include "project/planning/planner.h"
#include "project/scheduler.h"

namespace crl {

llvm::Expected<LintResult> lintProject(const LintRequest& request) {
  llvm::Expected<Plan> plan = makePlan(request);
  if (!plan) return plan.takeError();

  Scheduler scheduler(request, plan->analysis, plan->toolchain);
  Collector collector(*plan);
  for (std::vector<Unit> units = std::move(plan->units); !units.empty();
       units = takeOutermost(plan->reserves)) {
    std::vector<UnitOutcome> outcomes = scheduler.lint(units);
    for (auto [unit, outcome] : llvm::zip(units, outcomes)) collector.add(unit, std::move(outcome));
    std::erase_if(plan->reserves, [&](const Unit& unit) { return collector.hasRead(unit.path); });
  }
  return collector.finish();
}

}  // namespace crl
