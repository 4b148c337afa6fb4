#include "project/recovery/unseen_kernels.h"
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include "project/scanning/source_scan.h"

namespace crl {
namespace {

using clang::SourceLocation;
using llvm::StringRef;

class KernelSearch {
 public:
  KernelSearch(const Causes& causes, llvm::ArrayRef<KernelReport> reports)
      : causes_(causes), log_(causes.log), sources_(causes.sources), reports_(reports) {}

  void searchText(clang::FileID file) {
    const StringRef text = sources_.getBufferData(file);
    if (!text.contains("__global__")) return;
    for (const KernelSite& site : scanSource(text).kernels) {
      const auto at = [&](unsigned offset) { return sources_.getComposedLoc(file, offset); };
      noteIfUnseen(site.name, at(site.nameAt), {at(site.begin), at(site.end)});
    }
  }

  /// The text does not show the kernels that get their `__global__` from a macro.
  void searchExpansions() {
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

  std::vector<UnseenKernel> unseen;

 private:
  void noteIfUnseen(const std::string& name, SourceLocation nameAt, clang::SourceRange head) {
    UnseenKernel kernel{name, causes_.placeOf(nameAt), causes_.placeOf(head.getBegin()).line,
                        causes_.placeOf(head.getEnd()).line};
    const auto isIt = [&](const KernelReport& report) { return covers(report, kernel); };
    const auto isNoted = [&](const UnseenKernel& other) {
      return other.location.file == kernel.location.file && other.firstLine == kernel.firstLine &&
             other.name == name;
    };
    if (llvm::none_of(reports_, isIt) && llvm::none_of(unseen, isNoted) &&
        explain(kernel, head.getEnd())) {
      unseen.push_back(std::move(kernel));
    }
  }

  /// False if nothing went wrong, so that the text was no kernel but, say, a macro's argument.
  bool explain(UnseenKernel& kernel, SourceLocation body) const {
    for (const clang::SourceRange range : log_.inactiveRanges) {
      if (body < range.getBegin() || range.getEnd() < body) continue;
      const std::string directive = directiveOf(range, sources_);
      kernel.isInactive = true;
      kernel.cause = "'" + directive + "' on line " +
                     std::to_string(causes_.placeOf(range.getBegin()).line) + " leaves it out";
      kernel.remedy = Causes::remedyForInactive(directive);
      return true;
    }
    if (log_.errors.empty()) return false;
    const ParseLog::Error* nearest = &log_.errors.front();
    for (const ParseLog::Error& error : log_.errors) {
      const SourceLocation at = sources_.getExpansionLoc(error.location);
      if (sources_.isWrittenInSameFile(at, body) && at < body) nearest = &error;
    }
    kernel.cause = causes_.describe(*nearest);
    kernel.remedy = causes_.remedyFor(*nearest);
    return true;
  }

  const Causes& causes_;
  const ParseLog& log_;
  const clang::SourceManager& sources_;
  llvm::ArrayRef<KernelReport> reports_;
};

}  // namespace

std::vector<UnseenKernel> findUnseenKernels(const Causes& causes,
                                            const std::map<std::string, clang::FileID>& files,
                                            llvm::ArrayRef<KernelReport> reports) {
  KernelSearch search(causes, reports);
  for (const auto& [path, file] : files) search.searchText(file);
  search.searchExpansions();
  return std::move(search.unseen);
}

}  // namespace crl
