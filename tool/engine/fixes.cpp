#include "engine/fixes.h"

#include <clang/AST/Expr.h>

#include "engine/accidental_sharing.h"
#include "frontend/source/atomic_fix.h"
#include "frontend/source/scope_fix.h"

namespace crl {
namespace {

bool addsVariable(const clang::Stmt& store, const clang::ASTContext& context) {
  const auto* update = llvm::dyn_cast<clang::CompoundAssignOperator>(&store);
  return update != nullptr && !update->isInstantiationDependent() &&
         !update->getRHS()->isEvaluatable(context);
}

}  // namespace

void addAtomicFix(Finding& finding, const Conflict& conflict, const KernelModel& model,
                  const clang::Stmt& store, const clang::ASTContext& context) {
  if (conflict.hazard == Hazard::NarrowScope) finding.fix = suggestWiderScope(store, context);
  if (conflict.hazard != Hazard::LostUpdate && conflict.hazard != Hazard::PartialUpdate) return;
  std::string doubt;
  if (conflict.missingHalf != MissingHalf::None) {
    doubt = "the hand-off around it stays broken";
  } else if (finding.level == Level::Note) {
    doubt = "the data may keep the threads apart, and the atomic then only costs time";
  } else if (auto race = findAccidentalSharing(conflict, model, addsVariable(store, context))) {
    doubt = std::move(race->doubt);
    if (!race->remedy.empty()) finding.notes.back().message = std::move(race->remedy);
  }
  finding.fix = suggestAtomic(store, context);
  if (finding.fix && !doubt.empty()) finding.fix->doubt = std::move(doubt);
}

void dropFixesNewerThan(unsigned architecture, std::vector<KernelReport>& kernels) {
  for (KernelReport& kernel : kernels) {
    for (Finding& finding : kernel.findings) {
      if (finding.fix && finding.fix->leastArchitecture > architecture) finding.fix.reset();
    }
  }
}

}  // namespace crl
