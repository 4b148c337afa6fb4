#include "project/losses.h"

#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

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
      : unit(unit), log(log), sources(sources) {
    for (const MissingHeader& header : log.missingHeaders) {
      if (!firstMissing && !unit.replacedHeaders.contains(header.name)) firstMissing = &header;
    }
    for (const ParseLog::Error& error : log.errors) {
      if (error.function) damaged.try_emplace(error.function->getCanonicalDecl(), &error);
    }
  }

  UnitOutcome settle(std::vector<KernelReport> kernels) {
    outcome.file.path = unit.path;
    outcome.kernels = std::move(kernels);
    if (!damaged.empty())
      llvm::for_each(log.kernels, [&](auto* kernel) { markIfDamaged(*kernel); });
    for (const clang::FileID file : log.userFiles) {
      const std::string path = crl::locate(sources.getLocForStartOfFile(file), sources).file;
      if (path.empty() || llvm::is_contained(outcome.filesRead, path)) continue;
      outcome.filesRead.push_back(path);
      findUnseenKernels(file);
    }
    listProblems();
    return std::move(outcome);
  }

 private:
  Location locate(SourceLocation location) const { return orUnit(crl::locate(location, sources)); }
  Location orUnit(const Location& location) const {
    return location.file.empty() ? Location{unit.path} : location;
  }

  static std::string remedyFor(const std::string& header) {
    return "add '-- -I<the directory with " + header + ">'";
  }

  /// Of the headers with a stand-in, one whose folder the error names as a namespace.
  const std::string& likelyReplaced(const ParseLog::Error& error) const {
    const auto found = llvm::find_if(unit.replacedHeaders, [&](StringRef header) {
      return StringRef(error.message).contains(header.split('/').first);
    });
    return found != unit.replacedHeaders.end() ? *found : *unit.replacedHeaders.begin();
  }

  std::string remedyFor(const ParseLog::Error& error) const {
    const StringRef name = error.undeclaredName;
    if (firstMissing) return remedyFor(firstMissing->name);
    if (name.size() > 1 && name.upper() == name) {
      return "if the build defines it, add '-- -D" + name.str() + "=<value>'";
    }
    return unit.replacedHeaders.empty() ? "" : remedyFor(likelyReplaced(error));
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
      if (const ParseLog::Error* error = damaged.lookup(functions[next])) return error;
      if (sources.isInSystemHeader(functions[next]->getLocation())) continue;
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
    for (KernelReport& report : outcome.kernels) {
      if (report.location.file != at.file || report.location.line != at.line ||
          !StringRef(report.name).contains(kernel.getNameAsString())) {
        continue;
      }
      if (report.status == KernelStatus::Analysed) report.status = KernelStatus::Partial;
      const std::string remedy = remedyFor(*error);
      report.reason = describe(*error) + (remedy.empty() ? "" : "; " + remedy);
    }
  }

  void findUnseenKernels(clang::FileID file) {
    const StringRef text = sources.getBufferData(file);
    if (!text.contains("__global__")) return;
    for (const KernelSite& site : scanSource(text).kernels) {
      UnseenKernel kernel;
      kernel.name = site.name;
      kernel.location =
          locate(sources.getComposedLoc(file, site.name.empty() ? site.begin : site.nameAt));
      kernel.firstLine = sources.getLineNumber(file, site.begin);
      kernel.lastLine = sources.getLineNumber(file, site.end);
      const auto isIt = [&](const KernelReport& report) { return covers(report, kernel); };
      if (llvm::none_of(outcome.kernels, isIt) &&
          explain(kernel, sources.getComposedLoc(file, site.end))) {
        outcome.unseen.push_back(std::move(kernel));
      }
    }
  }

  /// False if nothing went wrong, so that the text was no kernel but, say, a macro's argument.
  bool explain(UnseenKernel& kernel, SourceLocation body) const {
    for (const clang::SourceRange range : log.inactiveRanges) {
      if (body < range.getBegin() || range.getEnd() < body) continue;
      const std::string directive = directiveOf(range, sources);
      const std::string flag = flagThatEnables(directive);
      kernel.isInactive = true;
      kernel.cause = "'" + directive + "' on line " +
                     std::to_string(locate(range.getBegin()).line) + " leaves it out";
      kernel.remedy = flag.empty() ? "" : "add '-- " + flag + "' to analyse it";
      return true;
    }
    if (log.errors.empty()) return false;
    const ParseLog::Error* nearest = &log.errors.front();
    for (const ParseLog::Error& error : log.errors) {
      const SourceLocation at = sources.getExpansionLoc(error.location);
      if (sources.isWrittenInSameFile(at, body) && at < body) nearest = &error;
    }
    kernel.cause = describe(*nearest);
    kernel.remedy = remedyFor(*nearest);
    return true;
  }

  void listProblems() {
    FileReport& file = outcome.file;
    const auto isInvalid = [](const clang::Decl* declaration) {
      return declaration->isInvalidDecl();
    };
    if (!log.errors.empty() && log.missingHeaders.empty() &&
        llvm::all_of(log.declarations, isInvalid) && outcome.kernels.empty() &&
        outcome.unseen.empty()) {
      file.status = FileStatus::Failed;
      file.problems = {{locate(log.errors.front().location),
                        "this is not CUDA source: " + log.errors.front().message, ""}};
      return;
    }
    std::set<std::string> shown;
    for (const MissingHeader& header : log.missingHeaders) {
      if (unit.replacedHeaders.contains(header.name) || !shown.insert(header.name).second) continue;
      file.problems.push_back(
          {orUnit(header.location), "'" + header.name + "' was not found", remedyFor(header.name)});
    }
    if (!unit.replacedHeaders.empty() && !log.errors.empty()) {
      const std::string& name = likelyReplaced(log.errors.front());
      file.problems.push_back(
          {{unit.path}, "'" + name + "' was not found, so a stand-in was used", remedyFor(name)});
    }
    shown.clear();
    for (const ParseLog::Error& error : log.errors) {
      if (error.losesFile) file.status = FileStatus::Failed;
      if ((shown.size() < kErrorsShown || error.losesFile) && shown.insert(error.message).second) {
        file.problems.push_back({locate(error.location), error.message,
                                 log.missingHeaders.empty() ? remedyFor(error) : ""});
      }
    }
  }

  const Unit& unit;
  const ParseLog& log;
  const clang::SourceManager& sources;
  const MissingHeader* firstMissing = nullptr;  ///< Of those without a stand-in.
  llvm::DenseMap<const FunctionDecl*, const ParseLog::Error*> damaged;
  UnitOutcome outcome;
};

}  // namespace

UnitOutcome accountForLosses(const Unit& unit, const ParseLog& log,
                             const clang::SourceManager& sources,
                             std::vector<KernelReport> kernels) {
  return LossAccount(unit, log, sources).settle(std::move(kernels));
}

}  // namespace crl
