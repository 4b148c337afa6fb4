#include "project/recovery/parse_log.h"

#include <clang/Basic/FileManager.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "files/paths.h"
#include "project/recovery/parser_files.h"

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

std::map<std::string, clang::FileID> userFilesOf(const ParseLog& log,
                                                 const clang::SourceManager& sources) {
  std::map<std::string, clang::FileID> files;
  for (const clang::FileID file : log.userFiles)
    files.try_emplace(locate(sources.getLocForStartOfFile(file), sources).file, file);
  files.erase("");
  return files;
}

StringRef textBetween(clang::SourceRange range, const clang::SourceManager& sources) {
  const auto [file, begin] = sources.getDecomposedLoc(range.getBegin());
  return sources.getBufferData(file).slice(begin, sources.getFileOffset(range.getEnd()));
}

std::string directiveOf(clang::SourceRange inactive, const clang::SourceManager& sources) {
  const auto [file, offset] = sources.getDecomposedLoc(inactive.getBegin());
  const StringRef rest = sources.getBufferData(file).substr(offset);
  return rest.take_front(rest.find_first_of("\r\n/\\")).trim().str();
}

std::vector<std::string> macrosThatEnable(const std::string& directive) {
  static const llvm::Regex kTest("^# *(el)?if(def)?([ (].*)$");
  static const llvm::Regex kMacro("^[ (]*(defined[ (]+)?([A-Za-z_][A-Za-z0-9_]*)[ )]*$");
  llvm::SmallVector<StringRef> parts;
  if (!kTest.match(directive, &parts) || parts[3].contains("&&")) return {};
  std::vector<std::string> macros;
  for (const StringRef alternative : llvm::split(StringRef(parts[3]), "||")) {
    // A name such as __HIPCC__ is a compiler's to define.
    if (kMacro.match(alternative, &parts) && !parts[2].ends_with("__"))
      macros.push_back(parts[2].str());
  }
  return macros;
}

std::string flagThatEnables(const std::string& directive) {
  static const llvm::Regex kArchitecture("__CUDA_ARCH__ *(>=|==) *([0-9]+)0");
  llvm::SmallVector<StringRef> parts;
  if (kArchitecture.match(directive, &parts)) return "-arch=sm_" + parts[2].str();
  const std::vector<std::string> macros = macrosThatEnable(directive);
  return macros.empty() || macros[0].starts_with('_') ? "" : "-D" + macros[0];
}

}  // namespace crl
