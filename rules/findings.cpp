#include "rules/findings.h"

#include "rules/rule.h"

namespace crl {
namespace {

std::string quoted(const std::string& text) { return "'" + text + "'"; }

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
  const Subject subject{conflict, quoted(site.text), other != nullptr ? quoted(other->text) : ""};
  Wording wording = rule.word(subject);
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
  const std::string launched =
      model.isShapeOverruled ? "launched here, and with the shape that you state it happens with "
                             : "launched here with ";
  finding.notes.push_back(model.launch
                              ? Note{*model.launch, launched + describeLaunch(witness)}
                              : Note{site.location, "no launch is in sight; it happens with " +
                                                        describeLaunch(witness)});
  finding.notes.push_back({site.location, std::move(wording.remedy)});
  return finding;
}

}  // namespace crl
