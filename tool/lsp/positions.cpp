#include "lsp/positions.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

namespace crl {
namespace {

using llvm::lsp::Position;

/// The bytes and the UTF-16 units of the character at the start. A stray byte counts as one.
std::pair<unsigned, int> firstCharacterOf(llvm::StringRef text) {
  const unsigned bytes = llvm::getUTF8SequenceSize(text.bytes_begin(), text.bytes_end());
  return {std::max(bytes, 1U), bytes == 4 ? 2 : 1};
}

/// A byte-order mark is a character of the first line if the editor sends it.
std::size_t startOf(unsigned line, const SourceText& source) {
  return line <= 1 ? 0 : source.offsetOf(line, 1);
}

Position positionOf(std::size_t offset, const SourceText& source) {
  const unsigned line = std::max(source.lineAt(offset), 1U);
  Position position(static_cast<int>(line) - 1);
  for (llvm::StringRef rest = source.bytes().slice(startOf(line, source), offset); !rest.empty();) {
    const auto [bytes, units] = firstCharacterOf(rest);
    rest = rest.drop_front(bytes);
    position.character += units;
  }
  return position;
}

}  // namespace

llvm::lsp::Range rangeToShow(const Location& location, const SourceText& source) {
  const std::size_t begin = source.offsetOf(std::max(location.line, 1U), location.column);
  std::size_t end =
      location.endLine == 0 ? 0 : source.offsetOf(location.endLine, location.endColumn);
  if (end <= begin) {
    const auto isInWord = [](char letter) { return llvm::isAlnum(letter) || letter == '_'; };
    end = begin + source.bytes().substr(begin).take_while(isInWord).size();
  }
  return {positionOf(begin, source), positionOf(end, source)};
}

llvm::lsp::Range rangeToEdit(const Location& location, const SourceText& source) {
  return {positionOf(source.offsetOf(location.line, location.column), source),
          positionOf(source.offsetOf(location.endLine, location.endColumn), source)};
}

std::size_t offsetOf(Position position, const SourceText& source) {
  const unsigned line = std::max(position.line, 0) + 1U;
  const std::size_t end = source.offsetOf(line, 1) + source.line(line).size();
  std::size_t offset = startOf(line, source);
  for (int left = position.character; left > 0 && offset < end;) {
    const auto [bytes, units] = firstCharacterOf(source.bytes().slice(offset, end));
    offset += bytes;
    left -= units;
  }
  return offset;
}

}  // namespace crl
