#pragma once

#include "frontend/census/skipped_code.h"
#include "frontend/lowering/host_launches.h"
#include "frontend/source/parsed_unit.h"
#include "frontend/source/signature.h"
#include "model/conflict.h"
#include "model/kernel_report.h"

// Reports on the device code that no engine has run.

namespace crl {

/// Words the advice on a functor's findings, whose calls no barrier can order.
KernelReport withAdviceForFunctor(KernelReport report, llvm::ArrayRef<Launch> launches);

/// Lists each store of the skipped code as undecided. Returns the reason for the first that
/// the engine made no allowance for, and that may so meet any other; or an empty one.
std::string addOpenStores(KernelReport& report, const SkippedCode& skipped,
                          const clang::ASTContext& context);

/// Takes back the proofs of stores to variables that open code may access as well. `report` holds
/// the stores of `verdict`, in its order.
void doubtExposedStores(KernelReport& report, const KernelVerdict& verdict,
                        const KernelModel& model, const SkippedCode& skipped);

/// The functors and lambdas that a library runs, and the functions that only code out of sight
/// calls, each listed like a kernel. `reached` holds the functions, as written, that the kernels'
/// reports account for. `host` has the launches of the functors that were judged, and may be null.
std::vector<KernelReport> reportsBesideKernels(const ParsedUnit& unit, const Census& census,
                                               Functions reached, const HostLaunches* host);

/// Whether a kernel template of a header only hands over to a class that it is given. Without an
/// instance it has no code to judge.
bool isUnusedWrapper(const Kernel& kernel);

}  // namespace crl
