#include "rules/findings.h"

#include "rules/rule.h"

namespace crl {
namespace {

std::string actionOf(const Access& access, const std::string& element) {
  const char* verb = access.writes ? "writes " : "reads ";
  if (access.isAtomic()) verb = access.writes ? "atomically updates " : "atomically reads ";
  return (access.isAsync() ? "asynchronously " : "") + (verb + quoted(element));
}

/// To go before the message.
std::string conditionOf(const Conflict& conflict) {
  if (conflict.hazard == Hazard::SameValue) return "";
  if (conflict.advice.needsDuplicates)
    return "if " + quoted(conflict.advice.table) + " has duplicates, ";
  if (conflict.keptApartByData) return "unless the data keeps them apart, ";
  return conflict.certainty == Certainty::Certain ? "" : "depending on the data, ";
}

/// Those of the two accesses, or of the calls that lead to them, in the function that makes both.
std::string linesBetween(const Site& site, const Site& other) {
  const auto [own, theirs] = std::ranges::mismatch(site.via, other.via);
  const unsigned a = (own != site.via.end() ? *own : site.location).line;
  const unsigned b = (theirs != other.via.end() ? *theirs : other.location).line;
  return a == b
             ? ""
             : "lines " + std::to_string(std::min(a, b)) + " and " + std::to_string(std::max(a, b));
}

/// How many calls lead from the kernel to the line that chooses where `site` stores. A helper that
/// takes an index and makes both accesses has chosen that itself.
std::size_t depthOfCause(const Site& site, const Site* other, bool lacksBarrier) {
  const std::size_t calls = site.via.size();
  if (other == nullptr) return calls;
  const std::size_t common =
      other == &site ? 0 : std::ranges::mismatch(site.via, other->via).in1 - site.via.begin();
  // A barrier that is missing between two calls is missing in their caller.
  if (lacksBarrier && other != &site && common < calls)
    return std::min(calls - site.indexFreeCalls, common);
  return std::min(calls - site.indexFreeCalls, std::max(calls - site.accessorCalls, common));
}

/// What such code calls its operands, such as `dst(i)`, says nothing to the reader.
bool isDeepInLibrary(const Site& site) { return site.indexFreeCalls > 2; }

bool encloses(const Location& outer, const Location& inner) {
  return outer.file == inner.file &&
         std::pair(outer.line, outer.column) < std::pair(inner.line, inner.column) &&
         std::pair(inner.endLine, inner.endColumn) < std::pair(outer.endLine, outer.endColumn);
}

/// Puts a finding on the call that leads to its store.
void moveToCall(Finding& finding, std::size_t depth) {
  const Location store = std::exchange(finding.location, finding.via[depth]);
  finding.occurrences = {{finding.rule, "", store, finding.via}};
  for (Note& note : finding.notes) {
    if (note.location == store) note.location = finding.location;
  }
  finding.via.push_back(store);
}

}  // namespace

Finding findingOf(const Conflict& conflict, const KernelModel& model) {
  const Site& site =
      model.sites[conflict.store != nullptr ? conflict.store->site : conflict.barrier->site];
  const Site* other = conflict.other != nullptr ? &model.sites[conflict.other->site] : nullptr;
  const Rule& rule = ruleFor(conflict.hazard);
  Finding finding{.rule = rule.name,
                  .harm = classOf(conflict.hazard),
                  .level = levelOf(conflict),
                  .certainty = conflict.certainty,
                  .location = site.location,
                  .via = site.via,
                  .witness = conflict.witness};
  const auto nameOf = [&](const Site& access) {
    return quoted(isDeepInLibrary(access) && other != nullptr ? conflict.witness.element
                                                              : access.text);
  };
  const Subject subject{conflict, nameOf(site), other != nullptr ? nameOf(*other) : "",
                        other != nullptr ? linesBetween(site, *other) : ""};
  Wording wording = rule.word(subject);
  if (conflict.store != nullptr && !conflict.advice.relation.empty()) {
    wording.remedy = "it happens only where " + quoted(conflict.advice.relation) +
                     " does not hold: guard the access against that, or assert it";
  }
  finding.message = conditionOf(conflict) + wording.message;

  Witness& witness = finding.witness;
  if (conflict.store != nullptr) {
    witness.first.action = actionOf(*conflict.store, witness.element);
    witness.second.action = actionOf(*conflict.other, witness.element);
  }
  const std::string given =
      conflict.certainty == Certainty::Certain ? "" : "for some contents of memory, ";
  finding.notes.push_back({site.location, given + describe(witness.first, witness) + " while " +
                                              describe(witness.second, witness)});
  if (other != nullptr) {
    finding.other = other->location;
    if (other->location != site.location) {
      finding.notes.push_back({other->location, conflict.other->writes ? "the other store is here"
                                                                       : "the read is here"});
    }
    if (other->via != site.via && !other->via.empty()) {
      finding.notes.push_back(
          {other->via.front(), "the other access is reached through this call"});
    }
  }
  const std::string launched =
      model.isShapeOverruled ? "launched here, and with the shape that you state it happens with "
                             : "launched here with ";
  finding.notes.push_back(model.launch
                              ? Note{*model.launch, launched + describeLaunch(witness)}
                              : Note{site.location, "no launch is in sight; it happens with " +
                                                        describeLaunch(witness)});
  if (!model.instance.empty())
    finding.notes.push_back({site.location, "in the instance " + quoted(model.instance)});
  finding.notes.push_back({site.location, std::move(wording.remedy)});

  const Advice& advice = conflict.advice;
  if (advice.needsDuplicates) finding.hint = {"no-duplicates", advice.table};
  if (!advice.relation.empty()) finding.hint = {"assume", advice.relation};
  const std::size_t depth = depthOfCause(site, other, /*lacksBarrier=*/!advice.statements.empty());
  // A lambda that is written into the call is the user's own line already.
  if (depth < site.via.size() && !encloses(site.via[depth], site.location))
    moveToCall(finding, depth);
  return finding;
}

}  // namespace crl
