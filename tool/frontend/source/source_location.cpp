#include "frontend/source/source_location.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/FileManager.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include "files/printable.h"
#include "files/text_file.h"

namespace crl {
namespace {

using clang::CharSourceRange;
using clang::SourceLocation;
using clang::SourceManager;

/// Of source text that a message quotes, so that the message fits a line.
constexpr unsigned kLongestText = 60;

bool inOneMacroArgument(SourceLocation a, SourceLocation b, const SourceManager& sources) {
  SourceLocation parameterOfA;
  SourceLocation parameterOfB;
  return sources.isMacroArgExpansion(a, &parameterOfA) &&
         sources.isMacroArgExpansion(b, &parameterOfB) && parameterOfA == parameterOfB;
}

CharSourceRange writtenRange(clang::SourceRange range, const clang::ASTContext& context) {
  const SourceManager& sources = context.getSourceManager();
  SourceLocation first = range.getBegin();
  SourceLocation last = range.getEnd().isValid() ? range.getEnd() : first;
  if (first.isInvalid()) return {};
  while (first.isMacroID() || last.isMacroID()) {
    if (inOneMacroArgument(first, last, sources)) {
      first = sources.getImmediateSpellingLoc(first);
      last = sources.getImmediateSpellingLoc(last);
    } else if (last < first) {  // Macro locations sort last, and the innermost last of all.
      first = sources.getImmediateExpansionRange(first).getBegin();
    } else {
      last = sources.getImmediateExpansionRange(last).getEnd();
    }
  }
  if (!sources.isWrittenInSameFile(first, last) || last < first) last = first;
  const unsigned length = clang::Lexer::MeasureTokenLength(last, sources, context.getLangOpts());
  return CharSourceRange::getCharRange(first, last.getLocWithOffset(static_cast<int>(length)));
}

/// Clang counts a byte-order mark as three columns, and editors as none.
unsigned hiddenColumns(clang::FileID file, unsigned line, const SourceManager& sources) {
  const bool hasMark = line == 1 && sources.getBufferData(file).starts_with(kByteOrderMark);
  return hasMark ? kByteOrderMark.size() : 0;
}

}  // namespace

Location locationOf(clang::SourceRange range, const clang::ASTContext& context) {
  const SourceManager& sources = context.getSourceManager();
  const CharSourceRange written = writtenRange(range, context);
  if (written.isInvalid()) return {};
  const clang::FileID file = sources.getFileID(written.getBegin());
  const clang::OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
  if (!entry) return {};
  const auto position = [&](SourceLocation at) {
    const unsigned offset = sources.getFileOffset(at);
    const unsigned line = sources.getLineNumber(file, offset);
    return std::pair(line,
                     sources.getColumnNumber(file, offset) - hiddenColumns(file, line, sources));
  };
  const auto [line, column] = position(written.getBegin());
  const auto [endLine, endColumn] = position(written.getEnd());
  return {sources.getFileManager().getCanonicalName(*entry).str(), line, column, endLine,
          endColumn};
}

std::string textOf(clang::SourceRange range, const clang::ASTContext& context) {
  const llvm::StringRef written = clang::Lexer::getSourceText(
      writtenRange(range, context), context.getSourceManager(), context.getLangOpts());
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(written, words);
  const std::string text = validUtf8(llvm::join(words, " "));

  const auto bytesOfFirst = [&](unsigned characters) {
    std::size_t bytes = 0;
    for (; characters > 0 && bytes < text.size(); --characters) {
      bytes += llvm::getNumBytesForUTF8(text[bytes]);
    }
    return bytes;
  };
  const bool fits = bytesOfFirst(kLongestText) == text.size();
  return fits ? text : text.substr(0, bytesOfFirst(kLongestText - 3)) + "...";
}

CharSourceRange rangeOf(const Location& location, const clang::ASTContext& context) {
  const SourceManager& sources = context.getSourceManager();
  const auto entry = sources.getFileManager().getOptionalFileRef(location.file);
  const clang::FileID file = entry ? sources.translateFile(*entry) : clang::FileID();
  if (file.isInvalid() || location.line == 0) return {};
  const auto at = [&](unsigned line, unsigned column) {
    return sources.translateLineCol(file, line, column + hiddenColumns(file, line, sources));
  };
  return CharSourceRange::getCharRange(at(location.line, location.column),
                                       at(location.endLine, location.endColumn));
}

}  // namespace crl
