#pragma once

#include "executor/kernel_tests.h"
#include "frontend/lowering/lower_kernel.h"
#include "solver/solver.h"

// Hands launches from the prover to the executor.

namespace crl {

/// To be taken before the kernel is lowered, which drops the facts that the prover does not need.
executor::ShownLaunch shownLaunchOf(const KernelLowering& lowering, const Launch* launch);

/// Runs the launch if `report`, which holds the prover's `verdict`, leaves something to find out.
void runLaunch(const clang::FunctionDecl& instance, const executor::ShownLaunch& shown,
               KernelModel& model, const KernelVerdict& verdict, LinearSolvers& solvers,
               executor::KernelTests& tests, KernelReport& report);

/// Runs a template that nothing instantiates with guessed arguments.
void runGuessedInstances(const ParsedUnit& unit, const clang::FunctionDecl& written,
                         const HostLaunches& host, const StatedKernel& stated,
                         LinearSolvers& solvers, executor::KernelTests& tests,
                         const KernelReport& report);

}  // namespace crl
