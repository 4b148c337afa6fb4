#pragma once

#include <llvm/ADT/StringRef.h>

#include <map>
#include <string>
#include <vector>

#include "model/location.h"

namespace crl {

/// The bytes of a source file, addressed by line and column as a `Location` counts them.
/// A position outside the file is moved to the nearest one inside.
class SourceText {
 public:
  explicit SourceText(std::string bytes);

  llvm::StringRef bytes() const { return bytes_; }
  llvm::StringRef line(unsigned number) const;  ///< Without its line end.
  llvm::StringRef text(const Location& range) const;
  std::size_t offsetOf(unsigned line, unsigned column) const;
  unsigned lineAt(std::size_t offset) const;

 private:
  std::size_t startOf(unsigned line) const;

  std::string bytes_;
  std::vector<std::size_t> lineStarts_;
};

/// Reads each source file once. One that cannot be read is empty.
class SourceTexts {
 public:
  const SourceText& operator[](const std::string& path);

 private:
  std::map<std::string, SourceText> files_;
};

}  // namespace crl
