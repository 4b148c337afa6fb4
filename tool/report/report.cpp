#include "report/report.h"

#include <llvm/Support/ConvertUTF.h>

#include "files/paths.h"
#include "files/printable.h"

namespace crl {

std::string Report::pathOf(const Location& location) const {
  return relativePath(location.file, root);
}

unsigned Report::editorColumn(const std::string& file, unsigned line, unsigned column) const {
  llvm::SmallVector<llvm::UTF16, 128> units;
  llvm::convertUTF8ToUTF16String(validUtf8(sources[file].line(line).take_front(column - 1)), units);
  return units.size() + 1;
}

std::string Report::describe(const Gap& gap) const {
  if (gap.causes.empty() || !gap.kernel.empty() || gap.isMissingHeader)
    return withRemedy(gap.message, gap.sharedRemedy);
  const Note& cause = gap.causes.front();
  std::string place = cause.location.file == gap.location.file ? "" : pathOf(cause.location) + ": ";
  if (cause.location.line != 0)
    place = pathOf(cause.location) + ":" + std::to_string(cause.location.line) + ": ";
  return gap.message + ": " + place + cause.message;
}

llvm::Expected<ReportWriter> parseFormat(llvm::StringRef name) {
  if (name == "text") return writeText;
  if (name == "concise") return writeConcise;
  if (name == "json") return writeJson;
  if (name == "sarif") return writeSarif;
  if (name == "gitlab") return writeGitLab;
  if (name == "github") return writeGitHub;
  return llvm::createStringError("expected text, concise, json, sarif, gitlab or github, not '" +
                                 name + "'");
}

std::string countOf(std::size_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

}  // namespace crl
