#include "project/losses.h"

#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include "files/text_file.h"
#include "model/partial_report.h"
#include "project/damage.h"
#include "project/source_scan.h"
#include "project/tokens.h"

namespace crl {
namespace {

using clang::FunctionDecl;
using clang::SourceLocation;
using llvm::StringRef;

/// More errors than this mostly follow from the first ones.
constexpr std::size_t kErrorsShown = 3;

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
    const StringRef gap = textOf({from, to}, sources);
    if (gap.size() > longest.size()) longest = gap;
  };
  SourceLocation end = body->getLBracLoc();
  for (const clang::Stmt* child : body->body()) {
    noteGap(end, sources.getExpansionLoc(child->getBeginLoc()));
    end = sources.getExpansionRange(child->getEndLoc()).getEnd();
  }
  noteGap(end, body->getRBracLoc());
  if (2 * longest.size() < textOf(body->getSourceRange(), sources).size()) return "";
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

class LossAccount {
 public:
  LossAccount(const Unit& unit, const ParseLog& log, const clang::SourceManager& sources)
      : unit_(unit), log_(log), sources_(sources), damage_(log, sources) {
    for (const MissingHeader& header : log.missingHeaders) {
      if (!firstMissing_ && !unit.replacedHeaders.contains(header.name)) firstMissing_ = &header;
    }
  }

  UnitOutcome settle(std::vector<KernelReport> kernels) {
    outcome_.file.path = unit_.path;
    outcome_.kernels = std::move(kernels);
    for (const FunctionDecl* kernel : log_.kernels) markIfIncomplete(*kernel);
    for (const clang::FileID file : log_.userFiles) {
      const std::string path = crl::locate(sources_.getLocForStartOfFile(file), sources_).file;
      if (path.empty() || llvm::is_contained(outcome_.filesRead, path)) continue;
      outcome_.filesRead.push_back(path);
      findUnseenKernels(file);
    }
    findUnseenKernelsOfMacros();
    listProblems();
    return std::move(outcome_);
  }

 private:
  Location locate(SourceLocation location) const { return orUnit(crl::locate(location, sources_)); }
  Location orUnit(const Location& location) const {
    return location.file.empty() ? Location{unit_.path} : location;
  }

  static std::string remedyFor(const std::string& header) {
    return "add '-- -I<the directory with " + header + ">'";
  }

  /// Of the headers with a stand-in, one whose folder the error names as a namespace.
  const std::string& likelyReplaced(const ParseLog::Error& error) const {
    const auto found = llvm::find_if(unit_.replacedHeaders, [&](StringRef header) {
      return StringRef(error.message).contains(header.split('/').first);
    });
    return found != unit_.replacedHeaders.end() ? *found : *unit_.replacedHeaders.begin();
  }

  std::string remedyFor(const ParseLog::Error& error) const {
    const StringRef name = error.isUndeclared ? StringRef(error.wantedName) : "";
    if (firstMissing_) return remedyFor(firstMissing_->name);
    if (name.size() > 1 && name.upper() == name) {
      return "if the build defines it, add '-- -D" + name.str() + "=<value>'";
    }
    return unit_.replacedHeaders.empty() ? "" : remedyFor(likelyReplaced(error));
  }

  std::string describe(const ParseLog::Error& error) const {
    const Location at = locate(error.location);
    return (llvm::sys::path::filename(at.file) + ":" + llvm::Twine(at.line) + ": " + error.message)
        .str();
  }

  KernelReport* reportOn(const FunctionDecl& kernel) {
    const Location at = crl::locate(sources_.getFileLoc(kernel.getLocation()), sources_);
    const std::string name = kernel.getNameAsString();
    const auto found = llvm::find_if(outcome_.kernels, [&](const KernelReport& report) {
      return report.location.line == at.line && report.name == name &&
             report.location.file == at.file;
    });
    return found == outcome_.kernels.end() ? nullptr : &*found;
  }

  void markIfIncomplete(const FunctionDecl& kernel) {
    KernelReport* report = reportOn(patternOf(kernel));
    if (!report || marked_.contains(report) || (log_.errors.empty() && !report->stores.empty()))
      return;
    const auto mark = [&](const std::string& cause, const std::string& remedy) {
      markUnseenCode(*report, cause + (remedy.empty() ? "" : "; " + remedy));
      marked_.insert(report);
    };
    const std::vector<const FunctionDecl*> reached =
        damage_.reachedBy(kernel, report->evidence != KernelReport::Evidence::TemplateOnly);
    for (const FunctionDecl* function : reached) {
      // What is broken may have been a store, or a barrier.
      if (const auto error = damage_.errorIn(*function))
        return mark(describe(*error), remedyFor(*error));
    }
    if (!report->stores.empty() || report->status != KernelStatus::Analysed) return;
    for (const FunctionDecl* function : damage_.reachedBy(kernel, /*isInstantiated=*/true)) {
      // One that returns a value does so in the branch that is compiled, too.
      if (!function->getReturnType()->isVoidType()) continue;
      const std::string directive = directiveThatEmpties(*function, sources_);
      if (directive.empty()) continue;
      // A unit in which the body is compiled has the say.
      report->evidence = KernelReport::Evidence::TemplateOnly;
      return mark(
          "'" + directive + "' leaves out the body of '" + function->getNameAsString() + "'",
          remedyForInactive(directive));
    }
  }

  static std::string remedyForInactive(const std::string& directive) {
    const std::string flag = flagThatEnables(directive);
    return flag.empty() ? "" : "add '-- " + flag + "' to analyse it";
  }

  void findUnseenKernels(clang::FileID file) {
    const StringRef text = sources_.getBufferData(file);
    if (!text.contains("__global__")) return;
    for (const KernelSite& site : scanSource(text).kernels) {
      const auto at = [&](unsigned offset) { return sources_.getComposedLoc(file, offset); };
      noteIfUnseen(site.name, at(site.nameAt), {at(site.begin), at(site.end)});
    }
  }

  /// The text does not show the kernels that get their `__global__` from a macro.
  void findUnseenKernelsOfMacros() {
    const auto texts = llvm::map_to_vector(log_.tokens, std::mem_fn(&SeenToken::text));
    constexpr StringRef kGlobal[] = {"__attribute__", "(", "(", "global", ")", ")"};
    for (std::size_t first = 0; first + std::size(kGlobal) < texts.size(); ++first) {
      if (!std::equal(std::begin(kGlobal), std::end(kGlobal), &texts[first])) continue;
      const Declarator head = scanDeclarator(llvm::ArrayRef(texts).drop_front(first));
      const auto at = [&](std::size_t index) { return log_.tokens[first + index].location; };
      if (head.isDefinition) {
        noteIfUnseen(
            texts[first + head.name].str(), sources_.getFileLoc(at(head.name)),
            {sources_.getExpansionLoc(at(0)), sources_.getExpansionRange(at(head.end)).getEnd()});
      }
      first += head.end;
    }
  }

  void noteIfUnseen(const std::string& name, SourceLocation nameAt, clang::SourceRange head) {
    UnseenKernel kernel{name, locate(nameAt), locate(head.getBegin()).line,
                        locate(head.getEnd()).line};
    const auto isIt = [&](const KernelReport& report) { return covers(report, kernel); };
    const auto isNoted = [&](const UnseenKernel& other) {
      return other.location.file == kernel.location.file && other.firstLine == kernel.firstLine &&
             other.name == name;
    };
    if (llvm::none_of(outcome_.kernels, isIt) && llvm::none_of(outcome_.unseen, isNoted) &&
        explain(kernel, head.getEnd())) {
      outcome_.unseen.push_back(std::move(kernel));
    }
  }

  /// False if nothing went wrong, so that the text was no kernel but, say, a macro's argument.
  bool explain(UnseenKernel& kernel, SourceLocation body) const {
    for (const clang::SourceRange range : log_.inactiveRanges) {
      if (body < range.getBegin() || range.getEnd() < body) continue;
      const std::string directive = directiveOf(range, sources_);
      kernel.isInactive = true;
      kernel.cause = "'" + directive + "' on line " +
                     std::to_string(locate(range.getBegin()).line) + " leaves it out";
      kernel.remedy = remedyForInactive(directive);
      return true;
    }
    if (log_.errors.empty()) return false;
    const ParseLog::Error* nearest = &log_.errors.front();
    for (const ParseLog::Error& error : log_.errors) {
      const SourceLocation at = sources_.getExpansionLoc(error.location);
      if (sources_.isWrittenInSameFile(at, body) && at < body) nearest = &error;
    }
    kernel.cause = describe(*nearest);
    kernel.remedy = remedyFor(*nearest);
    return true;
  }

  /// The one problem from which all errors follow, if a file is no source code at all.
  std::optional<Problem> findForeignFile() {
    for (const clang::FileID file : log_.userFiles) {
      const StringRef cause = whyNotText(sources_.getBufferData(file));
      if (!cause.empty()) return Problem{locate(sources_.getLocForStartOfFile(file)), cause.str()};
    }
    if (log_.errors.empty() || !log_.missingHeaders.empty() || !outcome_.kernels.empty() ||
        !outcome_.unseen.empty() ||
        !llvm::all_of(log_.declarations, std::mem_fn(&clang::Decl::isInvalidDecl))) {
      return std::nullopt;
    }
    const ParseLog::Error& first = log_.errors.front();
    if (first.losesFile) return std::nullopt;  // Clang's own words say why.
    outcome_.isProse = !sources_.getBufferData(sources_.getMainFileID()).contains("__global__");
    return Problem{locate(first.location), "this is not CUDA source: " + first.message};
  }

  void listProblems() {
    FileReport& file = outcome_.file;
    if (const std::optional<Problem> foreign = findForeignFile()) {
      file.status = FileStatus::Failed;
      file.problems = {*foreign};
      return;
    }
    std::set<std::string> shown;
    for (const MissingHeader& header : log_.missingHeaders) {
      if (unit_.replacedHeaders.contains(header.name) || !shown.insert(header.name).second)
        continue;
      file.problems.push_back(
          {orUnit(header.location), "'" + header.name + "' was not found", remedyFor(header.name)});
    }
    if (!unit_.replacedHeaders.empty() && !log_.errors.empty()) {
      const std::string& name = likelyReplaced(log_.errors.front());
      file.problems.push_back(
          {{unit_.path}, "'" + name + "' was not found, so a stand-in was used", remedyFor(name)});
    }
    shown.clear();
    for (const ParseLog::Error& error : log_.errors) {
      if (error.losesFile) file.status = FileStatus::Failed;
      if ((shown.size() < kErrorsShown || error.losesFile) && shown.insert(error.message).second) {
        file.problems.push_back({locate(error.location), error.message,
                                 log_.missingHeaders.empty() ? remedyFor(error) : ""});
      }
    }
  }

  const Unit& unit_;
  const ParseLog& log_;
  const clang::SourceManager& sources_;
  const MissingHeader* firstMissing_ = nullptr;  ///< Of those without a stand-in.
  Damage damage_;
  llvm::DenseSet<const KernelReport*> marked_;
  UnitOutcome outcome_;
};

}  // namespace

UnitOutcome accountForLosses(const Unit& unit, const ParseLog& log,
                             const clang::SourceManager& sources,
                             std::vector<KernelReport> kernels) {
  return LossAccount(unit, log, sources).settle(std::move(kernels));
}

}  // namespace crl
