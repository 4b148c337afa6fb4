#include "model/merge_findings.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <map>
#include <tuple>
#include "model/finding_places.h"

namespace crl {
namespace {

/// The rule, the level, the kernel or none, two places, and a fact.
using Cause = std::tuple<std::string, Level, std::string, Location, Location, std::string>;

/// As for x, y and z. Two neighbours may well have two causes.
constexpr std::size_t kFewestAlike = 3;

/// The one change that clears `finding` and maybe others: a barrier, a relation, or a mend of the
/// branch that parts the same two threads at each of its barriers.
std::optional<Cause> mendOf(const Finding& finding) {
  const auto mend = [&](const Location& place, const std::string& what) {
    return Cause(finding.rule, finding.level, finding.kernel, place, {}, what);
  };
  const Location file{.file = finding.location.file};
  const Witness& witness = finding.witness;
  if (finding.harm == StoreClass::MissingSync && finding.fix && finding.fix->edits.size() == 1)
    return mend(finding.fix->edits[0].range, finding.fix->description);
  if (finding.hint && finding.hint->key == "assume") return mend(file, finding.hint->item);
  if (finding.other) return std::nullopt;
  return mend(finding.via.empty() ? file : finding.via.back(),
              describe(witness.second, witness) + describeLaunch(witness));
}

/// By finding, whether it is one of three or more on lines in a row that one fact would clear, as
/// the updates of x, y and z are.
std::vector<bool> componentsAmong(const std::vector<Finding>& findings) {
  const auto follows = [](const Finding& a, const Finding& b) {
    return a.hint && b.hint && a.hint->item == b.hint->item && a.kernel == b.kernel &&
           a.rule == b.rule && a.level == b.level && a.location.file == b.location.file &&
           a.location.endLine + 1 == b.location.line && a.location.column == b.location.column;
  };
  std::vector<bool> isComponent(findings.size());
  for (std::size_t first = 0, end = 1; end <= findings.size(); ++end) {
    if (end < findings.size() && follows(findings[end - 1], findings[end])) continue;
    for (const std::size_t start = first; first < end; ++first)
      isComponent[first] = end - start >= kFewestAlike;
  }
  return isComponent;
}

std::vector<Cause> causesOf(const Finding& finding, bool isComponent) {
  std::vector<Cause> causes;
  const auto add = [&](std::string kernel, Location place, Location other, std::string fact) {
    causes.emplace_back(finding.rule, finding.level, std::move(kernel), std::move(place),
                        std::move(other), std::move(fact));
  };
  if (standsOnCall(finding)) {
    add("", finding.location, {}, "");
  } else {
    add("", finding.location, finding.other.value_or(Location()), "");
  }
  const auto lineOf = [](const Location& at) { return Location{at.file, at.line}; };
  if (finding.other && !finding.fix)
    add(finding.kernel, lineOf(finding.location), lineOf(*finding.other), "");
  if (!finding.hint) return causes;
  // If a table does have duplicates, each update through it needs a mend of its own.
  if (finding.level == Level::Note || isComponent) {
    add(finding.kernel, {.file = finding.location.file}, {}, finding.hint->item);
  } else if (finding.hint->key == "assume") {
    const llvm::StringRef buffer = llvm::StringRef(finding.witness.element).split('[').first;
    if (!buffer.empty())
      add(finding.kernel, {.file = finding.location.file}, {},
          finding.hint->item + " " + buffer.str());
  }
  return causes;
}

std::vector<Occurrence> occurrencesOf(const Finding& finding) {
  std::vector<Occurrence> all = finding.occurrences;
  if (all.empty()) all.push_back({finding.rule, "", finding.location, finding.via});
  for (Occurrence& occurrence : all) {
    if (occurrence.kernel.empty()) occurrence.kernel = finding.kernel;
  }
  return all;
}

void joinFixes(std::optional<Fix>& into, const std::optional<Fix>& from) {
  if (!into || !from || into->edits[0].range.file != from->edits[0].range.file) return;
  if (into->doubt.empty()) into->doubt = from->doubt;
  into->leastArchitecture = std::max(into->leastArchitecture, from->leastArchitecture);
  for (const Edit& edit : from->edits) {
    if (llvm::none_of(into->edits, [&](const Edit& known) { return known.range == edit.range; }))
      into->edits.insert(into->edits.begin(), edit);
  }
}

Note placeOf(const Finding& other, const Finding& first) {
  if (other.location != first.location) {
    return {other.location,
            other.other ? "this store has the same cause" : "this barrier has the same cause"};
  }
  if (other.via.empty()) return {other.location, "also in kernel '" + other.kernel + "'"};
  if (other.kernel != first.kernel)
    return {other.via.front(), "also through this call in kernel '" + other.kernel + "'"};
  const auto fork = std::ranges::mismatch(other.via, first.via).in1;
  if (fork == other.via.end()) return {other.via.back(), "also through this call"};
  const bool isStore = standsOnCall(other) && fork + 1 == other.via.end();
  return {*fork, isStore ? "this store has the same cause" : "also through this call"};
}

void absorb(Finding& into, const Finding& from) {
  if (into.occurrences.empty()) into.occurrences = occurrencesOf(into);
  llvm::append_range(into.occurrences, occurrencesOf(from));
  into.harm = std::max(into.harm, from.harm);
  joinFixes(into.fix, from.fix);
  const Note place = placeOf(from, into);
  const auto isSame = [&](const Note& note) {
    return note.location == place.location && note.message == place.message;
  };
  if (llvm::none_of(into.notes, isSame)) into.notes.push_back(place);
}

}  // namespace

void mergeByCause(std::vector<Finding>& findings) {
  std::map<Cause, std::size_t> firsts;
  std::vector<Finding> merged;
  const std::vector<bool> components = componentsAmong(findings);
  std::map<Cause, std::size_t> cleared;
  for (const Finding& finding : findings) {
    if (const auto mend = mendOf(finding)) ++cleared[*mend];
  }
  for (auto [finding, isComponent] : llvm::zip(findings, components)) {
    std::vector<Cause> causes = causesOf(finding, isComponent);
    if (const auto mend = mendOf(finding); mend && cleared[*mend] >= kFewestAlike)
      causes.push_back(*mend);
    const auto known = llvm::find_if(causes, [&](const Cause& c) { return firsts.contains(c); });
    const std::size_t index = known != causes.end() ? firsts.at(*known) : merged.size();
    for (const Cause& cause : causes) firsts.try_emplace(cause, index);
    if (index == merged.size()) {
      merged.push_back(std::move(finding));
    } else {
      absorb(merged[index], finding);
    }
  }
  findings = std::move(merged);
}

}  // namespace crl
