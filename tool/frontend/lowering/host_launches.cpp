#include "frontend/lowering/host_launches.h"

#include "frontend/lowering/interpreter.h"
#include "model/limits.h"

namespace crl {

HostLaunches::HostLaunches(const ParsedUnit& unit, const UnitIndex& index)
    : index_(index), machine_(unit, model_, true) {
  model_.threadIdx = model_.blockIdx = model_.blockDim = model_.gridDim =
      Axes{machine_.pool.constant(1), machine_.pool.constant(1), machine_.pool.constant(1)};
  UnitIndex::Functions done;
  for (const clang::FunctionDecl* entry : index.entryPoints()) {
    done.insert(entry);
    runFrom(*entry, [&](Launch launch) { launches_[launch.kernel].push_back(std::move(launch)); });
  }
  // A launch that no caller in this unit reaches still shows how its kernel is meant to run.
  llvm::SetVector<const clang::FunctionDecl*> unreached;
  for (const Kernel& kernel : index.kernels()) {
    for (const clang::FunctionDecl* instance : kernel.instances) {
      if (of(*instance).empty()) unreached.insert(instance);
    }
  }
  for (const clang::FunctionDecl* instance : unreached) {
    for (const clang::FunctionDecl* user : index.usersOf(*instance)) {
      if (!done.insert(user)) continue;
      runFrom(*user, [&](Launch launch) {
        if (unreached.contains(launch.kernel))
          launches_[launch.kernel].push_back(std::move(launch));
      });
    }
  }
}

void HostLaunches::runFrom(const clang::FunctionDecl& entry,
                           llvm::function_ref<void(Launch)> found) {
  machine_.run.restore({machine_.pool.boolean(true), {}});
  machine_.run.jumps.clear();
  machine_.pool.renewWork();
  machine_.run.stepsLeft = limits::kStepsOnHost;
  std::vector<Value> arguments;
  for (const clang::ParmVarDecl* parameter : entry.parameters()) {
    const clang::QualType type = parameter->getType();
    const Term term = machine_.pool.variable(
        {Role::Parameter, parameter->getNameAsString(), machine_.types.rangeOf(type)});
    arguments.push_back(machine_.scalar(term, type).value);
  }
  const auto leadsToLaunch = [&](const clang::FunctionDecl& f) { return index_.leadsToLaunch(f); };
  Interpreter(machine_, {leadsToLaunch, found}).runEntry(entry, arguments);
}

llvm::ArrayRef<Launch> HostLaunches::of(const clang::FunctionDecl& instance) const {
  const auto found = launches_.find(&instance);
  return found != launches_.end() ? llvm::ArrayRef(found->second) : llvm::ArrayRef<Launch>();
}

}  // namespace crl
