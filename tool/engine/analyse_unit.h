#pragma once

#include <vector>

#include "model/analysis_options.h"
#include "model/kernel_report.h"

namespace clang {
class ASTContext;
}

namespace crl {

/// Analyses every kernel that is defined outside the system headers of a parsed device pass.
///
/// The AST may hold errors. Of the functions in system headers only the constexpr ones, and those
/// with a deduced return type, need their bodies.
std::vector<KernelReport> analyseUnit(clang::ASTContext& context, const AnalysisOptions& options);

}  // namespace crl
