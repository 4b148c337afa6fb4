#include "policy/apply_fixes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <map>

#include "files/paths.h"
#include "files/source_text.h"
#include "files/text_file.h"

namespace crl {
namespace {

struct Replacement {
  std::size_t end;
  std::string text;
};

/// By the offset at which they begin. No two overlap.
using Replacements = std::map<std::size_t, Replacement>;

bool overlaps(const Replacements& taken, std::size_t begin, std::size_t end) {
  const auto after = taken.lower_bound(end);
  return after != taken.begin() && std::prev(after)->second.end > begin;
}

bool savedSince(const std::string& path, llvm::sys::TimePoint<> time) {
  llvm::sys::fs::file_status status;
  if (llvm::sys::fs::status(path, status)) return true;
  const llvm::sys::TimePoint<> saved = status.getLastModificationTime();
  return time < saved && saved <= std::chrono::system_clock::now();
}

}  // namespace

llvm::Expected<FixTally> applyFixes(const std::vector<Finding>& findings,
                                    llvm::sys::TimePoint<> analysisStart) {
  SourceTexts sources;
  const auto offsetsOf = [&](const Location& at) {
    const SourceText& source = sources[at.file];
    return std::pair(source.offsetOf(at.line, at.column),
                     source.offsetOf(at.endLine, at.endColumn));
  };
  FixTally tally;
  std::map<std::string, Replacements> files;
  for (const Finding& finding : findings) {
    if (!finding.fix || llvm::any_of(finding.fix->edits, [&](const Edit& edit) {
          const auto [begin, end] = offsetsOf(edit.range);
          return overlaps(files[edit.range.file], begin, end);
        })) {
      continue;
    }
    for (const Edit& edit : finding.fix->edits) {
      const auto [begin, end] = offsetsOf(edit.range);
      files[edit.range.file][begin] = {end, edit.replacement};
    }
    ++tally.fixes;
  }
  for (const std::string& path : llvm::make_first_range(files)) {
    const auto refuse = [&](llvm::StringRef why) {
      return llvm::createStringError("'" + displayPath(path) + "' " + why + "; nothing was fixed");
    };
    if (savedSince(path, analysisStart)) return refuse("changed during the run");
    if (!llvm::sys::fs::can_write(path)) return refuse("is read-only");
    if (!llvm::sys::fs::can_write(llvm::sys::path::parent_path(path)))
      return refuse("is in a read-only folder");
  }
  for (const auto& [path, replacements] : files) {
    std::string text = sources[path].bytes().str();
    for (const auto& [begin, replacement] : llvm::reverse(replacements)) {
      text.replace(begin, replacement.end - begin, replacement.text);
    }
    if (llvm::Error error = replaceFile(displayPath(path), text)) return error;
    ++tally.files;
  }
  return tally;
}

}  // namespace crl
