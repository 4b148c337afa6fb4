#include "rules/findings.h"

#include "rules/wording.h"

namespace crl {
namespace {

/// In the order of `Rule`.
constexpr std::array kWordings = {wordBenignSameValue, wordWordWidthSafe, wordMissingSync,
                                  wordNeedsAtomic,     wordSubWordHazard, wordDivergentBarrier};

std::string quoted(const std::string& text) { return "'" + text + "'"; }

/// Leaves out the axes along which the launch does not extend.
std::string tuple(const Dim3& values, const Dim3& extent, const char* open, const char* separator,
                  const char* close) {
  if (extent[1] == 1 && extent[2] == 1) return std::to_string(values[0]);
  std::string text = open + std::to_string(values[0]) + separator + std::to_string(values[1]);
  if (extent[2] > 1) text += separator + std::to_string(values[2]);
  return text + close;
}

std::string describe(const WitnessThread& thread, const Witness& witness) {
  return "thread " + tuple(thread.thread, witness.blockDim, "(", ", ", ")") + " of block " +
         tuple(thread.block, witness.gridDim, "(", ", ", ")") + " " + thread.action;
}

std::string describeLaunch(const Witness& witness) {
  const auto count = [](const Dim3& extent, const std::string& noun) {
    return tuple(extent, extent, "", "x", "") + " " + noun + (extent == Dim3{1, 1, 1} ? "" : "s");
  };
  std::string text = count(witness.gridDim, "block") + " of " + count(witness.blockDim, "thread");
  for (const NamedValue& argument : witness.arguments)
    text += ", " + argument.name + " = " + std::to_string(argument.value);
  return text;
}

}  // namespace

Finding findingOf(const Conflict& conflict, const KernelModel& model) {
  const Site& site =
      model.sites[conflict.store != nullptr ? conflict.store->site : conflict.barrier->site];
  const Site* other = conflict.other != nullptr ? &model.sites[conflict.other->site] : nullptr;
  Finding finding{.rule = ruleOf(conflict.hazard),
                  .level = levelOf(conflict),
                  .certainty = conflict.certainty,
                  .location = site.location,
                  .via = site.via,
                  .witness = conflict.witness};
  const Subject subject{conflict, quoted(site.text), other != nullptr ? quoted(other->text) : ""};
  Wording wording = kWordings[static_cast<std::size_t>(finding.rule)](subject);
  finding.message = std::move(wording.message);

  const Witness& witness = conflict.witness;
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
  finding.notes.push_back(model.launch
                              ? Note{*model.launch, "launched here with " + describeLaunch(witness)}
                              : Note{site.location, "no launch is in sight; it happens with " +
                                                        describeLaunch(witness)});
  finding.notes.push_back({site.location, std::move(wording.remedy)});
  return finding;
}

}  // namespace crl
