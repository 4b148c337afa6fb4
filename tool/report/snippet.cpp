#include "report/snippet.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Unicode.h>

#include <algorithm>

#include "files/printable.h"

namespace crl {
namespace {

constexpr std::size_t kTabStop = 8;
/// Before and after the caret. Generated code can have lines of megabytes.
constexpr std::size_t kLongestPart = 160;

bool continuesCharacter(char byte) { return (byte & 0xC0) == 0x80; }

std::string shortened(llvm::StringRef part, bool keepEnd) {
  if (part.size() <= kLongestPart) return part.str();
  if (keepEnd) return "..." + part.take_back(kLongestPart).drop_while(continuesCharacter).str();
  const std::size_t rest = part.substr(kLongestPart, 3).take_while(continuesCharacter).size();
  return part.take_front(kLongestPart + rest).str() + "...";
}

}  // namespace

Snippet snippetOf(llvm::StringRef line, const Location& range) {
  Snippet snippet;
  std::size_t cells = 0;
  const auto append = [&](llvm::StringRef part) {
    bool first = true;
    for (const llvm::StringRef piece : llvm::split(part, '\t')) {
      const std::size_t gap = std::exchange(first, false) ? 0 : kTabStop - (cells % kTabStop);
      const std::string shown = std::string(gap, ' ') + printable(piece);
      cells += std::max(llvm::sys::unicode::columnWidthUTF8(shown), 0);
      snippet.text += shown;
    }
    return cells;
  };
  const std::size_t begin = std::max(range.column, 1U) - 1;
  const std::size_t end = range.endLine > range.line
                              ? line.size()
                              : std::max<std::size_t>(range.endColumn, begin + 1) - 1;
  snippet.indent = append(shortened(line.take_front(begin), /*keepEnd=*/true));
  snippet.width =
      std::max<std::size_t>(append(shortened(line.slice(begin, end), false)) - snippet.indent, 1);
  append(shortened(line.substr(end), false));
  return snippet;
}

}  // namespace crl
