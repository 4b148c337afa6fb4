#include "policy/identity.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SHA256.h>

#include "files/paths.h"
#include "files/printable.h"

namespace crl {

Identity identityOf(const Finding& finding, const std::string& root, SourceTexts& sources) {
  std::string code = validUtf8(sources[finding.location.file].text(finding.location));
  std::erase_if(code, llvm::isSpace);
  return {validUtf8(relativePath(finding.location.file, root)), validUtf8(finding.kernel),
          finding.rule, code};
}

Identity identityOf(const Gap& gap, const std::string& root) {
  return {validUtf8(relativePath(gap.location.file, root)), validUtf8(gap.kernel),
          kNotAnalysed.str(), ""};
}

std::string Fingerprints::next(const Identity& identity) {
  const std::string key = llvm::join_items('\n', identity.file, identity.kernel, identity.rule,
                                           identity.code, std::to_string(seen_[identity]++));
  return llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(key)), /*LowerCase=*/true)
      .substr(0, 32);
}

}  // namespace crl
