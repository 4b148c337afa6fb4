#include "rules/stream-race.h"

#include "rules/rule.h"

namespace crl {
namespace {

using Queue = StreamRace::Queue;
using Side = StreamRace::Side;

/// The stream as an argument of a call.
std::string handleOf(const Side& side) {
  if (side.queue == Queue::Legacy) return "cudaStreamLegacy";
  if (side.queue == Queue::PerThread) return "cudaStreamPerThread";
  return side.stream.empty() ? "stream" : side.stream;
}

/// "the copy on stream 'upload'"
std::string placed(const Side& side) {
  if (side.queue == Queue::Host) return side.subject;
  if (side.queue == Queue::Node) return side.subject + " in its node of the graph";
  if (side.queue == Queue::Legacy) return side.subject + " on the default stream";
  if (side.queue == Queue::PerThread) return side.subject + " on the per-thread default stream";
  const std::string kind = side.queue == Queue::NonBlocking ? "non-blocking " : "";
  if (side.stream.empty()) return side.subject + " on its " + kind + "stream";
  return side.subject + " on the " + kind + "stream " + quoted(side.stream);
}

std::string verbOf(const Side& side) {
  if (side.frees) return " frees ";
  return side.writes ? " writes " : " reads ";
}

bool restsOnGivenStream(const StreamRace& race) {
  return !race.isDependentLaunch && race.later.queue != Queue::Host &&
         (race.earlier.queue == Queue::Given || race.later.queue == Queue::Given);
}

std::string messageOf(const StreamRace& race) {
  const Side& earlier = race.earlier;
  const Side& later = race.later;
  std::string text = restsOnGivenStream(race) ? "if the two streams differ, " : "";
  if (race.dependsOnData) text += "for some contents of memory, ";
  text += (race.isDependentLaunch ? later.subject : placed(later)) + verbOf(later) +
          quoted(race.buffer);
  if (race.isDependentLaunch) text += " without a wait for the kernel before it,";
  text += " while " + (race.isDependentLaunch ? earlier.subject : placed(earlier));
  if (!race.isDependentLaunch && later.queue != Queue::Node && earlier.queue == later.queue &&
      earlier.stream == later.stream)
    text += ", which was another stream then,";
  if (earlier.frees) return text + " may have freed it";
  text += earlier.writes ? " may still be writing it" : " may still be reading it";
  if (race.isStaged) text += "; the copy is over in practice if that memory is pageable";
  return text;
}

std::string remedyFor(const StreamRace& race) {
  const std::string earlier = handleOf(race.earlier);
  if (race.isDependentLaunch)
    return "call cudaGridDependencySynchronize() in each thread before this access";
  if (race.later.queue == Queue::Node)
    return "add the node of " + race.earlier.subject + " to this node's dependencies";
  if (race.later.queue == Queue::Host)
    return "call cudaStreamSynchronize(" + earlier + ") before this";
  return "call cudaEventRecord(event, " + earlier + ") after " + race.earlier.subject +
         ", and cudaStreamWaitEvent(" + handleOf(race.later) +
         ", event) before this; or queue both on one stream";
}

}  // namespace

Finding findingOf(const StreamRace& race) {
  const Side& earlier = race.earlier;
  const Side& later = race.later;
  // A dependent launch is mended in its kernel.
  const Site& site = race.isDependentLaunch ? *later.access : later.site;
  const bool isCertain = !race.dependsOnData && !restsOnGivenStream(race);
  const std::string element = "byte " + std::to_string(race.byte) + " of " + quoted(race.buffer);
  Finding finding{.rule = kStreamRace,
                  .level = isCertain ? Level::Error : Level::Warning,
                  .certainty = isCertain ? Certainty::Certain : Certainty::InputDependent,
                  .location = site.location,
                  .message = messageOf(race),
                  .other = earlier.site.location,
                  .via = site.via,
                  .witness = {.first = {.action = placed(later) + verbOf(later) + element},
                              .second = {.action = placed(earlier) + verbOf(earlier) + element},
                              .arguments = race.arguments,
                              .element = element}};
  if (race.isStaged) finding.level = Level::Note;
  std::string given;
  for (const auto& [name, value] : race.arguments)
    given += (given.empty() ? ", with " : ", ") + name + " = " + std::to_string(value);
  finding.notes.push_back({site.location, "both touch " + element + given});
  if (race.isDependentLaunch) {
    finding.notes.push_back({later.site.location, "this launch lets it start early"});
  } else if (later.access) {
    finding.notes.push_back({later.access->location, "the later access is here"});
  }
  finding.notes.push_back({earlier.site.location, "the earlier operation is queued here"});
  if (earlier.access) finding.notes.push_back({earlier.access->location, "its access is here"});
  finding.notes.push_back({site.location, remedyFor(race)});
  return finding;
}

Finding findingOfUnseenWork(const StreamRace& race) {
  const Site& site = *race.later.access;
  const std::string buffer = quoted(race.buffer);
  return {.rule = kStreamRace,
          .level = Level::Warning,
          .certainty = Certainty::InputDependent,
          .location = site.location,
          .message = "if the kernel before it writes " + buffer + ", " + race.later.subject +
                     " reads it too early: it is a dependent launch, and never waits",
          .other = race.later.site.location,
          .via = site.via,
          .witness = {.first = {.action = race.later.subject + " reads " + buffer},
                      .second = {.action = "the kernel before it writes " + buffer},
                      .element = buffer},
          .notes = {{race.later.site.location, "this launch lets it start early"},
                    {site.location, remedyFor(race)}}};
}

namespace rules {

RuleLogic streamRace() { return {}; }

}  // namespace rules
}  // namespace crl
