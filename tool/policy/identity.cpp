#include "policy/identity.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SHA256.h>

#include "files/paths.h"
#include "files/printable.h"

namespace crl {

Identity identityOf(const Occurrence& occurrence, const std::string& root, SourceTexts& sources) {
  const Location& at = occurrence.location;
  std::string code = at.line == 0 ? "" : validUtf8(sources[at.file].text(at));
  std::erase_if(code, llvm::isSpace);
  return {validUtf8(relativePath(at.file, root)), validUtf8(occurrence.kernel), occurrence.rule,
          code};
}

Identity identityOf(const Gap& gap, const std::string& root, SourceTexts& sources) {
  const Location at = gap.rule == kNotAnalysed ? Location{gap.location.file} : gap.location;
  return identityOf(Occurrence{gap.rule.str(), gap.kernel, at}, root, sources);
}

Fingerprints::Fingerprints(const LintOutcome& outcome, const std::string& root,
                           SourceTexts& sources) {
  constexpr std::size_t kHexDigits = 32;  // Fixed by the format cudaRaceLint/v1.
  std::map<Identity, unsigned> seen;
  const auto next = [&](const Identity& identity) {
    const std::string key = llvm::join_items('\n', identity.file, identity.kernel, identity.rule,
                                             identity.code, std::to_string(seen[identity]++));
    return llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(key)), /*LowerCase=*/true)
        .substr(0, kHexDigits);
  };
  std::vector<std::pair<const Occurrence*, const Finding*>> all;
  for (const Finding& finding : outcome.findings) {
    assert(!finding.occurrences.empty());
    for (const Occurrence& occurrence : finding.occurrences)
      all.emplace_back(&occurrence, &finding);
  }
  std::ranges::stable_sort(
      all, {}, [](const auto& each) { return std::tie(each.first->location, each.first->via); });
  for (const auto& [occurrence, finding] : all) {
    std::string hash = next(identityOf(*occurrence, root, sources));
    if (occurrence == &finding->occurrences.front()) hashes_[finding] = std::move(hash);
  }
  // A note does not take the number of an error in its file.
  for (const bool isNote : {false, true}) {
    for (const Gap& gap : outcome.gaps) {
      if ((gap.level == Level::Note) == isNote)
        hashes_[&gap] = next(identityOf(gap, root, sources));
    }
  }
}

}  // namespace crl
