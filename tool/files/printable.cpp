#include "files/printable.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Unicode.h>

namespace crl {

std::string printable(llvm::StringRef text) {
  std::string shown;
  for (const llvm::UTF8* next = text.bytes_begin(); next != text.bytes_end();) {
    const llvm::UTF8* start = next;
    llvm::UTF32 code = 0;
    if (llvm::convertUTF8Sequence(&next, text.bytes_end(), &code, llvm::strictConversion) !=
        llvm::conversionOK) {
      shown += "<" + llvm::utohexstr(*start) + ">";
      next = start + 1;
    } else if (llvm::sys::unicode::isPrintable(static_cast<int>(code))) {
      shown.append(start, next);
    } else {
      shown += "<U+" + llvm::utohexstr(code, /*LowerCase=*/false, code > 0xFFFF ? 0 : 4) + ">";
    }
  }
  return shown;
}

std::string validUtf8(llvm::StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

}  // namespace crl
