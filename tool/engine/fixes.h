#pragma once

#include "model/conflict.h"
#include "model/kernel_report.h"

namespace clang {
class ASTContext;
class Stmt;
}  // namespace clang

namespace crl {

/// Gives the finding on a conflict the atomic that mends it, if there is one. Where the threads
/// seem to meet by mistake, the mend of that mistake replaces the remedy in its last note.
void addAtomicFix(Finding& finding, const Conflict& conflict, const KernelModel& model,
                  const clang::Stmt& store, const clang::ASTContext& context);

/// Takes back the fixes that do not compile for a build's oldest architecture, such as 52.
void dropFixesNewerThan(unsigned architecture, std::vector<KernelReport>& kernels);

}  // namespace crl
