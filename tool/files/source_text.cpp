#include "files/source_text.h"

#include <algorithm>

#include "files/open_buffers.h"
#include "files/text_file.h"

namespace crl {

SourceText::SourceText(std::string bytes) : bytes_(std::move(bytes)) {
  lineStarts_.push_back(this->bytes().starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  for (std::size_t i = 0; i < bytes_.size(); ++i) {
    const bool endsLine = bytes_[i] == '\n' || (bytes_[i] == '\r' && bytes_[i + 1] != '\n');
    if (endsLine) lineStarts_.push_back(i + 1);
  }
}

std::size_t SourceText::startOf(unsigned line) const {
  return line >= 1 && line <= lineStarts_.size() ? lineStarts_[line - 1] : bytes_.size();
}

llvm::StringRef SourceText::line(unsigned number) const {
  return bytes().slice(startOf(number), startOf(number + 1)).rtrim("\r\n");
}

llvm::StringRef SourceText::text(const Location& range) const {
  return bytes().slice(offsetOf(range.line, range.column),
                       offsetOf(range.endLine, range.endColumn));
}

std::size_t SourceText::offsetOf(unsigned line, unsigned column) const {
  return startOf(line) + std::min<std::size_t>(std::max(column, 1U) - 1, this->line(line).size());
}

unsigned SourceText::lineAt(std::size_t offset) const {
  return std::ranges::upper_bound(lineStarts_, offset) - lineStarts_.begin();
}

const SourceText& SourceTexts::operator[](const std::string& path) {
  if (const auto known = files_.find(path); known != files_.end()) return known->second;
  const auto buffer = readBytes(path);
  return files_.emplace(path, SourceText(buffer ? (*buffer)->getBuffer().str() : "")).first->second;
}

}  // namespace crl
