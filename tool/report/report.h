#pragma once

#include <llvm/Support/Error.h>
#include <llvm/Support/raw_ostream.h>

#include <string>

#include "files/source_text.h"
#include "policy/outcome.h"

namespace crl {

/// What every output format is written from.
struct Report {
  const LintOutcome& outcome;
  SourceTexts& sources;
  std::string root;  ///< Paths are shown relative to this folder.
  bool allStores = false;
  bool colour = false;
  bool unsafeFixes = false;  ///< The text shows them.

  std::string pathOf(const Location& location) const;
  /// The column in UTF-16 units, as editors count it.
  unsigned editorColumn(const std::string& file, unsigned line, unsigned column) const;
  /// A gap's message, followed by its first cause or its remedy.
  std::string describe(const Gap& gap) const;
};

using ReportWriter = void (*)(const Report&, llvm::raw_ostream&);

void writeText(const Report& report, llvm::raw_ostream& out);
void writeConcise(const Report& report, llvm::raw_ostream& out);
void writeJson(const Report& report, llvm::raw_ostream& out);
void writeSarif(const Report& report, llvm::raw_ostream& out);
void writeGitLab(const Report& report, llvm::raw_ostream& out);
void writeGitHub(const Report& report, llvm::raw_ostream& out);

llvm::Expected<ReportWriter> parseFormat(llvm::StringRef name);

/// Whether the text is a report in one of the formats, so that a new one may replace it.
bool isReport(llvm::StringRef text);

/// "1 file", "2 files"
std::string countOf(std::size_t count, const std::string& noun);

}  // namespace crl
