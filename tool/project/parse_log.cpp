#include "project/parse_log.h"

#include <clang/Basic/FileManager.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/Regex.h>

#include <map>
#include <set>

#include "files/paths.h"
#include "project/parser_files.h"
#include "project/source_scan.h"

namespace crl {

using llvm::StringRef;

Location locate(clang::SourceLocation location, const clang::SourceManager& sources) {
  const auto [file, offset] = sources.getDecomposedExpansionLoc(location);
  const clang::OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
  if (!entry || isWithin(entry->getName(), ParserFiles::kMemoryDir)) return {};
  const unsigned line = sources.getLineNumber(file, offset);
  const unsigned column = sources.getColumnNumber(file, offset);
  return {sources.getFileManager().getCanonicalName(*entry).str(), line, column, line, column};
}

std::string directiveOf(clang::SourceRange inactive, const clang::SourceManager& sources) {
  const auto [file, offset] = sources.getDecomposedLoc(inactive.getBegin());
  const StringRef rest = sources.getBufferData(file).substr(offset);
  return rest.take_front(rest.find_first_of("\r\n/\\")).trim().str();
}

std::string flagThatEnables(const std::string& directive) {
  static const llvm::Regex kArchitecture("__CUDA_ARCH__ *(>=|==) *([0-9]+)0");
  static const llvm::Regex kMacro(
      "^# *(el)?if(def +| +defined[ (]*| +)([A-Za-z][A-Za-z0-9_]*)[ )]*$");
  llvm::SmallVector<StringRef> parts;
  if (kArchitecture.match(directive, &parts)) return "-arch=sm_" + parts[2].str();
  return kMacro.match(directive, &parts) ? "-D" + parts[3].str() : "";
}

std::optional<std::string> guessMissingMacro(const ParseLog& log,
                                             const clang::SourceManager& sources) {
  std::set<std::string> unknown;
  for (const ParseLog::Error& error : log.errors) {
    if (!error.undeclaredName.empty()) unknown.insert(error.undeclaredName);
  }
  if (unknown.empty()) return std::nullopt;
  std::map<std::string, std::set<std::string>> supplied;
  for (const clang::SourceRange range : log.inactiveRanges) {
    const std::string flag = flagThatEnables(directiveOf(range, sources));
    if (!flag.starts_with("-D")) continue;
    const auto [file, begin] = sources.getDecomposedLoc(range.getBegin());
    const StringRef text =
        sources.getBufferData(file).slice(begin, sources.getFileOffset(range.getEnd()));
    std::set<std::string> names = namesAmong(text.str(), unknown);
    if (!names.empty()) supplied[flag].merge(names);
  }
  const auto best =
      std::ranges::max_element(supplied, {}, [](const auto& entry) { return entry.second.size(); });
  return best == supplied.end() ? std::nullopt : std::optional(best->first);
}

}  // namespace crl
