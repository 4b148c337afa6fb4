#include <llvm/ADT/StringExtras.h>

#include "files/printable.h"
#include "report/report.h"

namespace crl {
namespace {

using llvm::StringRef;

/// The runner decodes only these escapes, so other control characters are spelled out.
std::string escaped(StringRef text, StringRef special) {
  std::string result;
  while (true) {
    const StringRef plain = text.substr(0, text.find_first_of(special));
    result += printable(plain);
    if (plain.size() == text.size()) return result;
    result += "%" + llvm::toHex(text.substr(plain.size(), 1));
    text = text.drop_front(plain.size() + 1);
  }
}

void annotate(const Report& report, llvm::raw_ostream& out, const Location& at, Level level,
              StringRef title, StringRef message) {
  out << "::" << (level == Level::Note ? "notice" : nameOf(level))
      << " file=" << escaped(report.pathOf(at), "%\r\n:,");
  if (at.line != 0) {
    out << ",line=" << at.line << ",endLine=" << std::max(at.endLine, at.line);
    // GitHub takes columns only for a range within one line.
    if (at.endLine == at.line) {
      out << ",col=" << report.editorColumn(at.file, at.line, at.column)
          << ",endColumn=" << report.editorColumn(at.file, at.line, at.endColumn);
    }
  }
  out << ",title=" << title << "::" << escaped(message, "%\r\n") << '\n';
}

}  // namespace

void writeGitHub(const Report& report, llvm::raw_ostream& out) {
  for (const Finding& finding : report.outcome.findings) {
    std::string message = finding.message;
    for (const Note& note : notesOf(finding)) {
      message += "\n" + report.pathOf(note.location) + ":" + std::to_string(note.location.line) +
                 ": " + note.message;
    }
    annotate(report, out, finding.location, finding.level, finding.rule, message);
  }
  for (const Gap& gap : report.outcome.gaps) {
    annotate(report, out, gap.location, gap.level, gap.rule, report.describe(gap));
  }
}

}  // namespace crl
