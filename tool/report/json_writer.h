#pragma once

#include <llvm/Support/JSON.h>

#include "files/printable.h"

namespace crl {

/// Streams JSON, with the shapes that the reports share.
class JsonWriter : public llvm::json::OStream {
 public:
  explicit JsonWriter(llvm::raw_ostream& out) : OStream(out, /*IndentSize=*/2) {}

  /// A string attribute that may hold any bytes.
  void text(llvm::StringRef key, llvm::StringRef value) { attribute(key, validUtf8(value)); }

  /// An array with one object for each item.
  template <typename Items, typename WriteFields>
  void objects(llvm::StringRef key, const Items& items, WriteFields writeFields) {
    attributeArray(key, [&] {
      for (const auto& item : items) object([&] { writeFields(item); });
    });
  }

  /// An array of one object.
  void oneObject(llvm::StringRef key, Block writeFields) {
    attributeArray(key, [&] { object(writeFields); });
  }
};

}  // namespace crl
