#include "project/recovery/partial_kernels.h"
#include <clang/AST/Decl.h>
#include <clang/AST/Stmt.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/DenseSet.h>
#include "model/lint_result.h"
#include "model/partial_report.h"
#include "project/recovery/parse_errors.h"
#include "project/scanning/tokens.h"

namespace crl {
namespace {

using clang::FunctionDecl;
using clang::SourceLocation;
using llvm::StringRef;

/// The `#if` that leaves out most of a function's body; or empty. Goes by the gaps in the AST,
/// since the log has no inactive ranges of a precompiled header.
std::string directiveThatEmpties(const FunctionDecl& function,
                                 const clang::SourceManager& sources) {
  const auto* body = llvm::dyn_cast_or_null<clang::CompoundStmt>(patternOf(function).getBody());
  if (!body || body->getLBracLoc().isMacroID() || sources.isInSystemHeader(body->getLBracLoc()))
    return "";
  StringRef longest;
  const auto noteGap = [&](SourceLocation from, SourceLocation to) {
    if (from.isInvalid() || to.isInvalid() || !sources.isWrittenInSameFile(from, to)) return;
    const StringRef gap = textBetween({from, to}, sources);
    if (gap.size() > longest.size()) longest = gap;
  };
  SourceLocation end = body->getLBracLoc();
  for (const clang::Stmt* child : body->body()) {
    noteGap(end, sources.getExpansionLoc(child->getBeginLoc()));
    end = sources.getExpansionRange(child->getEndLoc()).getEnd();
  }
  noteGap(end, body->getRBracLoc());
  if (2 * longest.size() < textBetween(body->getSourceRange(), sources).size()) return "";
  const std::string text = longest.str();
  const Tokens tokens = tokenise(text);
  if (tokens.directives.empty() || tokens.code.empty()) return "";
  // The last directive that starts a branch at the outermost level, and has code after it.
  std::string directive;
  int depth = 0;
  for (const std::vector<Token>& words : tokens.directives) {
    if (words.empty() || words[0].begin() > tokens.code.back().begin()) continue;
    const bool opens = words[0].starts_with("if");
    if (opens ? depth == 0 : directive.empty() && words[0].starts_with("el"))
      directive = "#" + std::string(words[0].begin(), words.back().end());
    depth = std::max(0, depth + opens - (words[0] == "endif"));
  }
  return StringRef(directive).split('\\').first.trim().str();
}

KernelReport* reportOn(const FunctionDecl& kernel, const clang::SourceManager& sources,
                       std::vector<KernelReport>& reports) {
  const Location at = locate(sources.getFileLoc(kernel.getLocation()), sources);
  const std::string name = kernel.getNameAsString();
  const auto found = llvm::find_if(reports, [&](const KernelReport& report) {
    return report.location.line == at.line && report.name == name &&
           report.location.file == at.file;
  });
  return found == reports.end() ? nullptr : &*found;
}

/// Returns whether it did.
bool markIfIncomplete(const FunctionDecl& kernel, const Causes& causes, ParseErrors& parseErrors,
                      KernelReport& report) {
  const auto mark = [&](const std::string& cause, const std::string& remedy, Loss loss) {
    markUnseenCode(report, withRemedy(cause, remedy), loss);
    return true;
  };
  const bool isInstantiated = report.evidence != KernelReport::Evidence::TemplateOnly;
  for (const FunctionDecl* function : parseErrors.reachedBy(kernel, isInstantiated)) {
    // What is broken may have been a store, or a barrier.
    if (const auto error = parseErrors.errorIn(*function))
      return mark(causes.describe(*error), causes.remedyFor(*error), Loss::ParseError);
  }
  if (!report.stores.empty() || report.status != KernelStatus::Analysed) return false;
  for (const FunctionDecl* function : parseErrors.reachedBy(kernel, /*isInstantiated=*/true)) {
    // One that returns a value does so in the branch that is compiled, too.
    if (!function->getReturnType()->isVoidType()) continue;
    const std::string directive = directiveThatEmpties(*function, causes.sources);
    if (directive.empty()) continue;
    // A unit in which the body is compiled has the say.
    report.evidence = KernelReport::Evidence::TemplateOnly;
    return mark("'" + directive + "' leaves out the body of '" + function->getNameAsString() + "'",
                Causes::remedyForInactive(directive), Loss::Inactive);
  }
  return false;
}

}  // namespace

void markPartialKernels(const Causes& causes, std::vector<KernelReport>& reports) {
  ParseErrors parseErrors(causes.log, causes.sources);
  llvm::DenseSet<const KernelReport*> marked;
  for (const FunctionDecl* kernel : causes.log.kernels) {
    KernelReport* report = reportOn(patternOf(*kernel), causes.sources, reports);
    if (!report || marked.contains(report) ||
        (causes.log.errors.empty() && !report->stores.empty()))
      continue;
    if (markIfIncomplete(*kernel, causes, parseErrors, *report)) marked.insert(report);
  }
}

bool isEmptied(const KernelReport& report) {
  return report.stores.empty() && report.loss == Loss::Inactive;
}

}  // namespace crl
