#include "engine/analyse_unit.h"

#include <clang/AST/ASTContext.h>
#include <clang/ASTMatchers/ASTMatchFinder.h>

namespace crl {

std::vector<KernelReport> analyseUnit(clang::ASTContext& context, const AnalysisOptions&) {
  using namespace clang::ast_matchers;
  std::vector<KernelReport> reports;
  const auto matcher = functionDecl(hasAttr(clang::attr::CUDAGlobal), isDefinition(),
                                    unless(isExpansionInSystemHeader()));
  for (const BoundNodes& nodes : match(matcher.bind("kernel"), context)) {
    const auto* kernel = nodes.getNodeAs<clang::FunctionDecl>("kernel");
    const auto at = context.getSourceManager().getPresumedLoc(kernel->getLocation());
    KernelReport& report = reports.emplace_back();
    report.name = kernel->getNameAsString();
    report.location = {at.getFilename(), at.getLine(), at.getColumn(), at.getLine(), at.getColumn()};
    report.status = KernelStatus::Skipped;
    report.reason = "the analysis is not built yet";
  }
  return mergeKernelReports(std::move(reports));
}

}  // namespace crl
