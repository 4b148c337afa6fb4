#include "lowering/lower_kernel.h"

#include "frontend/source_location.h"
#include "lowering/interpreter.h"

namespace crl {

KernelLowering::KernelLowering(clang::ASTContext& context, const clang::FunctionDecl& instance,
                               const HostLaunches& host, const Launch* launch, const StatedShape& stated)
    : instance_(instance), machine_(context, model_, false) {
  Interpreter(machine_).applyLaunchBounds(instance);
  inputs_ = importLaunch(machine_, instance, host.machine(), launch, stated);
  if (launch != nullptr) model_.launch = locationOf(launch->call->getSourceRange(), context);
}

KernelModel& KernelLowering::lower() {
  Interpreter(machine_).runEntry(instance_, inputs_.arguments);
  if (!machine_.run.jumps.empty()) machine_.run.noteGap("it jumps into a nested statement", true);
  std::vector<bool> isWritten(model_.objects.size());
  for (const Access& access : model_.accesses) {
    if (access.writes) isWritten[access.object] = true;
  }
  std::erase_if(model_.accesses, [&](const Access& access) { return !isWritten[access.object]; });
  model_.sites.resize(machine_.sites.size());
  const auto describe = [&](const Event& event) {
    if (event.site >= 0 && model_.sites[event.site].location.line == 0) {
      model_.sites[event.site] = machine_.sites.describe(event.site, machine_.context);
    }
  };
  llvm::for_each(model_.accesses, describe);
  llvm::for_each(model_.syncs, describe);
  return model_;
}

}  // namespace crl
