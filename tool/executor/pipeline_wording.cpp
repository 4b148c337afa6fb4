#include "executor/witnesses.h"

namespace crl::executor {
namespace {

std::string nounOf(const Access& access, const Effect* effect) {
  if (effect != nullptr && effect->kind == EffectKind::MbarrierArrive) return "an arrival";
  if (access.operation == kNone || effect == nullptr) return access.writes ? "a store" : "a load";
  switch (effect->kind) {
    case EffectKind::Wgmma:
      return effect->queue == Queue::Wgmma ? "a wgmma" : "a tcgen05 operation";
    case EffectKind::BulkCopy:
      return "a bulk copy";
    case EffectKind::TensorCopy:
      return "a tensor copy";
    case EffectKind::AsyncStore:
      return "an asynchronous store";
    default:
      return "an asynchronous copy";
  }
}

std::string waitFor(const Effect& effect) {
  if (effect.kind == EffectKind::Wgmma)
    return effect.queue == Queue::Wgmma ? "wgmma.wait_group, with a count that covers its group"
                                        : "tcgen05.commit, and a wait on that mbarrier";
  return effect.kind == EffectKind::AsyncCopy
             ? "cp.async.wait_group, with a count that covers its group, and then a barrier"
             : "cp.async.bulk.wait_group, and then a barrier";
}

}  // namespace

void Witnesses::explainPipeline(const ConfirmedRace& confirmed, Finding& finding) const {
  const Race& race = *confirmed.clash.race;
  const Effect* earlierEffect = effectAt(race.earlier.site);
  const std::string earlier = nounOf(race.earlier, earlierEffect);
  const std::string later = nounOf(race.later, effectAt(race.later.site));
  const std::string element = "'" + finding.witness.element + "'";
  const auto say = [&](std::string message, std::string remedy) {
    finding.message = std::move(message);
    finding.notes.back().message = std::move(remedy);
  };
  const auto sayOfOneAccess = [&](const char* state) {
    finding.witness.second.action = state;
    finding.notes.front().message =
        crl::describe(finding.witness.first, finding.witness) + " of another block, which " + state;
  };
  switch (race.kind) {
    case Race::kOutlivesBlock:
      sayOfOneAccess("may have exited");
      // Tuned kernels leave the last releases of a ring unawaited, and their epilogues hide that.
      if (earlierEffect != nullptr && earlierEffect->kind == EffectKind::MbarrierArrive)
        finding.level = Level::Note;
      return say(
          later + " reaches " + element +
              " of another block, which may have exited and lost its shared memory",
          "keep that block from exiting with a cluster barrier after the last remote access");
    case Race::kBeforeBlock:
      sayOfOneAccess("may not have started");
      return say(later + " reaches " + element + " of another block, which may not have started",
                 "put a cluster barrier before the first remote access");
    case Race::kBeforeInit:
      return say("a thread can use the mbarrier " + element + " before another has initialised it",
                 race.earlierThread.block == race.laterThread.block
                     ? "put a __syncthreads() between the initialisation and its first use"
                     : "put a cluster barrier between the initialisation and its first use");
    case Race::kNoProxyFence:
      // NVIDIA's own libraries are split on whether reads need the fence.
      if (!race.earlier.writes) finding.level = std::min(finding.level, Level::Warning);
      return say(later + (race.later.writes ? " writes " : " reads ") + element +
                     " through the async proxy, with no proxy fence after " + earlier + " of it",
                 std::string("put fence.proxy.async after the ") +
                     (race.earlier.writes ? "store" : "load") +
                     ", before the barrier or the arrival that hands it over");
    case Race::kUnordered:
      break;
  }
  const bool isInCluster =
      regionOf(race.later.address) == kShared && race.earlierThread.block != race.laterThread.block;
  const bool isAsync = race.earlier.operation != kNone || race.later.operation != kNone;
  const bool hasMbarriers = llvm::any_of(
      code_.program.effects, [](const Effect& e) { return e.kind == EffectKind::MbarrierWait; });
  if (!isAsync) {
    if (classOf(confirmed.clash.hazard) != StoreClass::MissingSync) return;
    if (isInCluster)
      finding.notes.back().message =
          "a block's barrier does not order another block of its cluster: put a cluster barrier "
          "between the two accesses";
    if (!isInCluster && hasMbarriers && regionOf(race.later.address) == kShared)
      finding.notes.back().message =
          "the first thread has to arrive after its access, and the second to wait for that phase "
          "before its own; check the count of the mbarrier too";
    return;
  }
  if (confirmed.clash.hazard == Hazard::SameValue) return;
  const std::string phase = race.stage.barrier == 0
                                ? ""
                                : "phase " + std::to_string(race.stage.phase) + " of '" +
                                      elementAt(race.stage.barrier, *confirmed.trial) + "'";
  const bool isEarlierAsync = race.earlier.operation != kNone && earlierEffect != nullptr;
  const bool endsByPhase = isEarlierAsync && race.earlier.writes && !phase.empty();
  const std::string message =
      later + (race.later.writes ? " writes " : " reads ") + element +
      (race.later.writes && !phase.empty() && !endsByPhase ? " for " + phase : "") + " while " +
      earlier + " may still " + (race.earlier.writes ? "be writing" : "be reading") + " it";
  if (endsByPhase) {
    say(message, race.later.writes
                     ? "wait until the stage is empty before refilling it"
                     : "wait for " + phase +
                           " first, and make that phase expect the bytes of all its copies");
  } else if (isEarlierAsync && !race.stage.wasAwaited) {
    say(message, "wait for it first: " + waitFor(*earlierEffect));
  } else if (hasMbarriers) {
    say(message, race.earlier.writes
                     ? "wait until the stage is full before using it"
                     : "the reader has to wait until the stage is full, and release it only after "
                       "its read has ended; the writer has to wait until it is empty");
  } else {
    say(message,
        isEarlierAsync
            ? "put a barrier between the wait for it and the other access"
            : "put a barrier between the two, and wait for the copy before the stage is read");
  }
}

}  // namespace crl::executor
