#include "project/parse_log.h"

#include <clang/AST/ExprCXX.h>
#include <clang/Basic/FileManager.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

#include "project/parser_files.h"
#include "project/paths.h"
#include "project/source_scan.h"
#include "project/unit.h"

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

/// The flag that would switch on what a directive such as `#ifdef NAME` leaves out; or empty.
std::string flagThatEnables(StringRef directive) {
  static const llvm::Regex architecture("__CUDA_ARCH__ *(>=|==) *([0-9]+)0");
  static const llvm::Regex macro(
      "^# *(el)?if(def +| +defined[ (]*| +)([A-Za-z][A-Za-z0-9_]*)[ )]*$");
  llvm::SmallVector<StringRef> parts;
  if (architecture.match(directive, &parts)) return "-arch=sm_" + parts[2].str();
  return macro.match(directive, &parts) ? "-D" + parts[3].str() : "";
}

class LossAccount {
 public:
  LossAccount(const Unit& unit, const ParseLog& log, const clang::SourceManager& sources)
      : unit(unit), log(log), sources(sources) {
    for (const ParseLog::MissingHeader& header : log.missingHeaders) {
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
      const std::string path = pathOf(file);
      if (isWithin(path, ParserFiles::kMemoryDir) || llvm::is_contained(outcome.filesRead, path)) {
        continue;
      }
      outcome.filesRead.push_back(path);
      findUnseenKernels(file);
    }
    listProblems();
    return std::move(outcome);
  }

 private:
  std::string pathOf(clang::FileID file) const {
    const clang::OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
    return entry ? sources.getFileManager().getCanonicalName(*entry).str() : "";
  }

  Location locate(SourceLocation location) const {
    const auto [file, offset] = sources.getDecomposedExpansionLoc(location);
    const std::string path = pathOf(file);
    if (path.empty() || isWithin(path, ParserFiles::kMemoryDir)) return {unit.path};
    const unsigned line = sources.getLineNumber(file, offset);
    const unsigned column = sources.getColumnNumber(file, offset);
    return {path, line, column, line, column};
  }

  static std::string remedyFor(const ParseLog::MissingHeader& header) {
    return "add '-- -I<the directory with " + header.name + ">'";
  }

  std::string remedyFor(const ParseLog::Error& error) const {
    const StringRef name = error.undeclaredName;
    if (firstMissing) return remedyFor(*firstMissing);
    if (name.size() > 1 && name.upper() == name) {
      return "if the build defines it, add '-- -D" + name.str() + "=<value>'";
    }
    if (!log.missingHeaders.empty()) return remedyFor(log.missingHeaders.front());
    return "";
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
      const StringRef line(sources.getCharacterData(range.getBegin()));
      const StringRef directive =
          line.take_until([](char c) { return c == '\n' || c == '\r' || c == '/'; }).trim();
      const std::string flag = flagThatEnables(directive);
      kernel.isInactive = true;
      kernel.cause = "'" + directive.str() + "' on line " +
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
    if (!log.errors.empty() && log.missingHeaders.empty() && !log.hasDeclarations &&
        outcome.kernels.empty() && outcome.unseen.empty()) {
      file.status = FileStatus::Failed;
      file.problems = {{locate(log.errors.front().location),
                        "this is not CUDA source: " + log.errors.front().message, ""}};
      return;
    }
    bool hasNamedStandIn = false;
    for (const ParseLog::MissingHeader& header : log.missingHeaders) {
      const bool isReplaced = unit.replacedHeaders.contains(header.name);
      if (isReplaced && std::exchange(hasNamedStandIn, true)) continue;
      file.problems.push_back(
          {locate(header.location),
           "'" + header.name + "' was not found" + (isReplaced ? ", so a stand-in was used" : ""),
           remedyFor(header)});
    }
    std::set<std::string> shown;
    for (const ParseLog::Error& error : log.errors) {
      if (error.losesFile) file.status = FileStatus::Failed;
      if ((shown.size() < kErrorsShown || error.losesFile) && shown.insert(error.message).second) {
        file.problems.push_back(
            {locate(error.location), error.message, firstMissing ? "" : remedyFor(error)});
      }
    }
    if (!file.problems.empty()) file.status = std::max(file.status, FileStatus::Recovered);
  }

  const Unit& unit;
  const ParseLog& log;
  const clang::SourceManager& sources;
  const ParseLog::MissingHeader* firstMissing = nullptr;  ///< Of those without a stand-in.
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
