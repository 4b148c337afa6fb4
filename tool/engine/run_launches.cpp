#include "engine/run_launches.h"

#include "analysis/analyse_kernel.h"
#include "executor/emit/guessed_instances.h"

namespace crl {
namespace {

void addAssumptions(KernelModel& model, LinearSolvers& solvers) {
  model.pool->renewWork();
  Solver solver(solvers);
  crl::addAssumptions(model, solver);
}

bool takesSizes(const clang::FunctionDecl& instance) {
  const auto isSize = [](const clang::TemplateArgument& argument) {
    if (argument.getKind() != clang::TemplateArgument::Integral) return false;
    const clang::QualType type = argument.getIntegralType();
    return !type->isBooleanType() && !type->isEnumeralType();
  };
  const clang::TemplateArgumentList* arguments = instance.getTemplateSpecializationArgs();
  return arguments == nullptr || llvm::any_of(arguments->asArray(), isSize);
}

}  // namespace

executor::ShownLaunch shownLaunchOf(const KernelLowering& lowering, const Launch* launch) {
  const KernelModel& model = lowering.model();
  const KernelInputs& inputs = lowering.inputs();
  executor::ShownLaunch shown{inputs.arguments, model.arguments, model.blockDim,
                              model.gridDim,    model.facts,     inputs.definitions};
  if (launch == nullptr) return shown;
  // Between chevrons there is no place for a cluster.
  shown.cluster =
      llvm::isa<clang::CUDAKernelCallExpr>(launch->call) ? Dim3{1, 1, 1} : launch->cluster;
  return shown;
}

void runLaunch(const clang::FunctionDecl& instance, const executor::ShownLaunch& shown,
               KernelModel& model, const KernelVerdict& verdict, LinearSolvers& solvers,
               executor::KernelTests& tests, KernelReport& report) {
  const bool isKernel = instance.hasAttr<clang::CUDAGlobalAttr>() && !instance.isDependentContext();
  tests.noteRaces(report);
  if (!isKernel || !tests.isWorthRunning(report, &model)) return;
  if (!hasEvents(model)) addAssumptions(model, solvers);
  tests.run({instance, shown, model}, verdict, report);
  tests.noteRaces(report);
}

void runGuessedInstances(const ParsedUnit& unit, const clang::FunctionDecl& written,
                         const HostLaunches& host, const StatedKernel& stated,
                         LinearSolvers& solvers, executor::KernelTests& tests,
                         const KernelReport& report) {
  if (!tests.isWorthRunning(report)) return;
  // A guessed launcher exists in this pass alone, and the unit's census does not know it.
  ParsedUnit onePass = unit;
  onePass.hostPass = nullptr;
  std::optional<Census> census;
  std::optional<HostLaunches> guessedHost;
  bool launcherTakesSizes = true;
  const auto launchOf = [&](const clang::FunctionDecl& instance) -> const Launch* {
    const llvm::ArrayRef<Launch> launches = guessedHost->of(instance);
    const auto* seen = std::ranges::find(launches, Launch::kSeen, &Launch::standing);
    return seen != launches.end() ? seen : nullptr;
  };
  const auto follow = [&](const clang::FunctionDecl& launcher, Functions instances) {
    launcherTakesSizes = takesSizes(launcher);
    guessedHost.reset();
    guessedHost.emplace(onePass, census.emplace(unit.context), launcher);
    instances.remove_if([&](const auto* instance) { return launchOf(*instance) == nullptr; });
    return instances;
  };
  const auto run = [&](const clang::FunctionDecl& instance, bool isLaunched) {
    const Launch* launch = isLaunched ? launchOf(instance) : nullptr;
    KernelLowering lowering(onePass, instance, isLaunched ? *guessedHost : host, launch,
                            stated.shape, stated);
    const executor::ShownLaunch shown = shownLaunchOf(lowering, launch);
    KernelModel& model = lowering.lower();
    addAssumptions(model, solvers);
    return tests.runGuess({instance, shown, model}, !isLaunched || launcherTakesSizes, report);
  };
  executor::guessInstances(written, host.census(), *unit.sema,
                           {follow, run, [&] { return tests.wantsGuess(report); }});
}

}  // namespace crl
