#include "project/parsing/host_pass.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Stmt.h>

#include "frontend/source/signature.h"
#include "project/recovery/losses.h"

namespace crl {

HostPass::HostPass(Attempt parsed) : attempt_(std::move(parsed)) {
  assert(attempt_.compilation);
  for (clang::FunctionDecl* kernel : attempt_.log.kernels) {
    // Launches are collected only for kernels that have a body.
    if (kernel->hasSkippedBody()) {
      kernel->setHasSkippedBody(false);
      kernel->setBody(clang::CompoundStmt::Create(kernel->getASTContext(), {}, {},
                                                  kernel->getLocation(), kernel->getLocation()));
    }
    names_.insert(kernel->getQualifiedNameAsString());
    if (!kernel->isDependentContext()) instances_[signatureOf(*kernel)] = kernel->getDefinition();
  }
}

bool HostPass::defines(const clang::FunctionDecl& written) const {
  return names_.contains(written.getQualifiedNameAsString());
}

const clang::FunctionDecl* HostPass::counterpartOf(const clang::FunctionDecl& instance) const {
  return instances_.lookup(signatureOf(instance));
}

std::vector<Problem> HostPass::problems(const Unit& unit) const {
  return problemsOf(unit, attempt_.log, attempt_.compilation->sources());
}

}  // namespace crl
