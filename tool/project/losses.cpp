#include "project/losses.h"

#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include "files/text_file.h"
#include "model/partial_report.h"
#include "project/source_scan.h"

namespace crl {
namespace {

using clang::FunctionDecl;
using clang::SourceLocation;
using llvm::StringRef;

/// More errors than this mostly follow from the first ones.
constexpr std::size_t kErrorsShown = 3;

const FunctionDecl* functionNamedBy(const clang::Stmt& statement) {
  const clang::Decl* named = nullptr;
  if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(&statement)) named = name->getDecl();
  if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(&statement))
    named = member->getMemberDecl();
  if (const auto* made = llvm::dyn_cast<clang::CXXConstructExpr>(&statement))
    named = made->getConstructor();
  return llvm::dyn_cast_or_null<FunctionDecl>(named);
}

class LossAccount {
 public:
  LossAccount(const Unit& unit, const ParseLog& log, const clang::SourceManager& sources)
      : unit_(unit), log_(log), sources_(sources) {
    for (const MissingHeader& header : log.missingHeaders) {
      if (!firstMissing_ && !unit.replacedHeaders.contains(header.name)) firstMissing_ = &header;
    }
    for (const ParseLog::Error& error : log.errors) {
      if (error.function) damaged_.try_emplace(error.function->getCanonicalDecl(), &error);
    }
  }

  UnitOutcome settle(std::vector<KernelReport> kernels) {
    outcome_.file.path = unit_.path;
    outcome_.kernels = std::move(kernels);
    if (!damaged_.empty())
      llvm::for_each(log_.kernels, [&](auto* kernel) { markIfDamaged(*kernel); });
    for (const clang::FileID file : log_.userFiles) {
      const std::string path = crl::locate(sources_.getLocForStartOfFile(file), sources_).file;
      if (path.empty() || llvm::is_contained(outcome_.filesRead, path)) continue;
      outcome_.filesRead.push_back(path);
      findUnseenKernels(file);
    }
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
    const StringRef name = error.undeclaredName;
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

  /// Clang drops some faulty statements without a trace in the AST, and one may have been a
  /// barrier.
  const ParseLog::Error* findErrorReachedBy(const FunctionDecl& kernel) const {
    llvm::SetVector<const FunctionDecl*> functions;
    functions.insert(kernel.getCanonicalDecl());
    for (std::size_t next = 0; next < functions.size(); ++next) {
      if (const ParseLog::Error* error = damaged_.lookup(functions[next])) return error;
      if (sources_.isInSystemHeader(functions[next]->getLocation())) continue;
      for (llvm::SmallVector<const clang::Stmt*> open{functions[next]->getBody()}; !open.empty();) {
        const clang::Stmt* statement = open.pop_back_val();
        if (!statement) continue;
        if (const auto* callee = functionNamedBy(*statement))
          functions.insert(callee->getCanonicalDecl());
        llvm::append_range(open, statement->children());
      }
    }
    return nullptr;
  }

  void markIfDamaged(const FunctionDecl& kernel) {
    const ParseLog::Error* error = findErrorReachedBy(kernel);
    if (!error) return;
    const Location at = locate(kernel.getLocation());
    for (KernelReport& report : outcome_.kernels) {
      if (report.location.file != at.file || report.location.line != at.line ||
          !StringRef(report.name).contains(kernel.getNameAsString())) {
        continue;
      }
      const std::string remedy = remedyFor(*error);
      markUnseenCode(report, describe(*error) + (remedy.empty() ? "" : "; " + remedy));
    }
  }

  void findUnseenKernels(clang::FileID file) {
    const StringRef text = sources_.getBufferData(file);
    if (!text.contains("__global__")) return;
    for (const KernelSite& site : scanSource(text).kernels) {
      UnseenKernel kernel;
      kernel.name = site.name;
      kernel.location =
          locate(sources_.getComposedLoc(file, site.name.empty() ? site.begin : site.nameAt));
      kernel.firstLine = sources_.getLineNumber(file, site.begin);
      kernel.lastLine = sources_.getLineNumber(file, site.end);
      const auto isIt = [&](const KernelReport& report) { return covers(report, kernel); };
      if (llvm::none_of(outcome_.kernels, isIt) &&
          explain(kernel, sources_.getComposedLoc(file, site.end))) {
        outcome_.unseen.push_back(std::move(kernel));
      }
    }
  }

  /// False if nothing went wrong, so that the text was no kernel but, say, a macro's argument.
  bool explain(UnseenKernel& kernel, SourceLocation body) const {
    for (const clang::SourceRange range : log_.inactiveRanges) {
      if (body < range.getBegin() || range.getEnd() < body) continue;
      const std::string directive = directiveOf(range, sources_);
      const std::string flag = flagThatEnables(directive);
      kernel.isInactive = true;
      kernel.cause = "'" + directive + "' on line " +
                     std::to_string(locate(range.getBegin()).line) + " leaves it out";
      kernel.remedy = flag.empty() ? "" : "add '-- " + flag + "' to analyse it";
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
  std::optional<Problem> findForeignFile() const {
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
  llvm::DenseMap<const FunctionDecl*, const ParseLog::Error*> damaged_;
  UnitOutcome outcome_;
};

}  // namespace

UnitOutcome accountForLosses(const Unit& unit, const ParseLog& log,
                             const clang::SourceManager& sources,
                             std::vector<KernelReport> kernels) {
  return LossAccount(unit, log, sources).settle(std::move(kernels));
}

}  // namespace crl
