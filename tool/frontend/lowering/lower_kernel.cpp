#include "frontend/lowering/lower_kernel.h"

#include <clang/AST/Attr.h>

#include "frontend/interpreter/interpreter.h"
#include "frontend/lowering/stated_facts.h"
#include "frontend/source/source_location.h"
#include "model/polynomial.h"
#include "model/rewrite.h"

namespace crl {
namespace {

/// The `n` of `threadIdx.x % n`, if the kernel uses that id in no other way; else 0.
std::int64_t laneCountOf(const KernelModel& model) {
  std::int64_t count = 0;
  bool hasOtherUse = false;
  llvm::DenseSet<Term> seen;
  const auto visit = [&](Term part) {
    if (hasOtherUse || !part.has(kThread) || !seen.insert(part).second) return false;
    hasOtherUse = part == model.threadIdx[0];
    if (!part.is(Op::Mod) || part[0] != model.threadIdx[0] || !part[1].is(Op::Constant))
      return !part.is(Op::Apply);
    count = std::max(count, part[1]->value);
    return false;
  };
  for (const Access& access : model.accesses) {
    walk(access.offset, visit);
    walk(access.guard, visit);
  }
  return hasOtherUse || count > kWarpSize ? 0 : count;
}

}  // namespace

KernelLowering::KernelLowering(const ParsedUnit& unit, const clang::FunctionDecl& instance,
                               const HostLaunches& host, const Launch* launch,
                               const StatedShape& stated, const StatedKernel& facts)
    : instance_(instance), thread_(unit, model_, false) {
  thread_.kernel = &instance;
  Interpreter(thread_).applyLaunchBounds(instance);
  const auto* bounds = instance.getAttr<clang::CUDALaunchBoundsAttr>();
  model_.hasLaunchBounds = bounds != nullptr && !bounds->getMaxThreads()->isValueDependent();
  inputs_ = importLaunch(thread_, instance, host.thread(), launch, stated);
  if (!inputs_.functor)
    faultyFacts_ = applyStatedFacts(thread_, instance, inputs_.arguments, facts);
  model_.isShapeOverruled = stated.overrules;
  if (launch != nullptr)
    model_.launch =
        launch->origin.value_or(locationOf(launch->call->getSourceRange(), host.thread().context));
}

KernelModel& KernelLowering::lower(LoopForecasts* forecasts) {
  thread_.loops.forecasts = forecasts;
  if (instance_.isDependentContext()) thread_.run.stepsLeft = limits::kStepsInTemplate;
  if (inputs_.functor) {
    Interpreter(thread_).runFunctor(*inputs_.functor);
  } else {
    Interpreter(thread_).runEntry(instance_, inputs_.arguments);
  }
  if (!thread_.run.jumps.empty()) thread_.run.noteGap("it jumps into a nested statement", true);
  model_.sites.resize(thread_.sites.size());
  thread_.origins.settle();
  if (model_.usesShuffles) model_.laneCount = laneCountOf(model_);
  std::vector<bool> isWritten(model_.objects.size());
  for (const Access& access : model_.accesses) {
    if (access.writes) isWritten[access.object] = true;
    const auto isRemainder = [](Term part) {
      return part.is(Op::Mod) && part.has(kParameter | kAddress);
    };
    // An access behind a test of remainders may be the aligned one of two ways.
    if (Polynomial(access.offset).content() % access.alignment != 0 &&
        !hasPart(access.guard, 0, isRemainder)) {
      model_.alignedOffsets.emplace_back(access.offset, access.alignment);
    }
  }
  std::erase_if(model_.accesses, [&](const Access& access) { return !isWritten[access.object]; });
  keepRelevantFacts(model_, inputs_.definitions);
  const auto describe = [&](const Event& event) {
    if (event.site >= 0 && model_.sites[event.site].location.line == 0) {
      Site site = thread_.sites.describe(event.site, thread_.context);
      site.assumptions = std::move(model_.sites[event.site].assumptions);
      model_.sites[event.site] = std::move(site);
    }
  };
  llvm::for_each(model_.accesses, describe);
  llvm::for_each(model_.syncs, describe);
  return model_;
}

}  // namespace crl
