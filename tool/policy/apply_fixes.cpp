#include "policy/apply_fixes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>
#include <sys/stat.h>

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
  return taken.contains(begin) || (after != taken.begin() && std::prev(after)->second.end > begin);
}

/// Empty if it can.
llvm::StringRef whyNotReplaceable(const std::string& path, llvm::StringRef text,
                                  const FileSnapshot& snapshot) {
  struct stat status{};
  const auto hash = snapshot.hashes.find(path);
  // No program can set back the time of the last status change.
  if (stat(path.c_str(), &status) != 0 ||
      (hash != snapshot.hashes.end()
           ? hash->second != llvm::xxh3_64bits(text)
           : snapshot.time <= llvm::sys::toTimePoint(status.st_ctime, status.st_ctim.tv_nsec))) {
    return "changed during the run";
  }
  if (!llvm::sys::fs::can_write(path)) return "is read-only";
  if (!llvm::sys::fs::can_write(llvm::sys::path::parent_path(path)))
    return "is in a read-only folder";
  return status.st_nlink > 1 ? "has other hard links, which would keep the old text" : "";
}

}  // namespace

llvm::Expected<FixTally> applyFixes(const std::vector<Finding>& findings,
                                    const FileSnapshot& snapshot, bool unsafeToo) {
  SourceTexts sources;
  const auto offsetsOf = [&](const Location& at) {
    const SourceText& source = sources[at.file];
    return std::pair(source.offsetOf(at.line, at.column),
                     source.offsetOf(at.endLine, at.endColumn));
  };
  FixTally tally;
  std::map<std::string, Replacements> files;
  for (const Finding& finding : findings) {
    const auto isTaken = [&](const Edit& edit) {
      const auto [begin, end] = offsetsOf(edit.range);
      return overlaps(files[edit.range.file], begin, end);
    };
    if (!finding.fix || (!finding.fix->doubt.empty() && !unsafeToo) ||
        llvm::any_of(finding.fix->edits, isTaken))
      continue;
    for (const Edit& edit : finding.fix->edits) {
      const auto [begin, end] = offsetsOf(edit.range);
      files[edit.range.file][begin] = {end, edit.replacement};
    }
    ++tally.fixes;
  }
  for (const std::string& path : llvm::make_first_range(files)) {
    const llvm::StringRef why = whyNotReplaceable(path, sources[path].bytes(), snapshot);
    if (!why.empty())
      return llvm::createStringError("'" + displayPath(path) + "' " + why + "; nothing was fixed");
  }
  std::vector<std::string> changed;
  for (const auto& [path, replacements] : files) {
    std::string text = sources[path].bytes().str();
    for (const auto& [begin, replacement] : llvm::reverse(replacements)) {
      text.replace(begin, replacement.end - begin, replacement.text);
    }
    if (llvm::Error error = replaceFile(displayPath(path), text)) {
      return llvm::createStringError(
          llvm::toString(std::move(error)) + "; " +
          (changed.empty() ? "nothing was fixed"
                           : "only these files were changed: " + llvm::join(changed, ", ")));
    }
    changed.push_back("'" + displayPath(path) + "'");
  }
  tally.files = changed.size();
  return tally;
}

}  // namespace crl
