#include "engine/streams/stream_order.h"

#include "model/logic.h"
#include "model/rewrite.h"

namespace crl {
namespace {

bool blocks(const Stream& stream) {
  return stream.kind == Stream::kBlocking || stream.kind == Stream::kGiven;
}

/// Whether only inputs decide it. What a call out of sight gives may well be tied to other values.
bool isInSight(Term condition) {
  return llvm::all_of(symbolsOf(condition),
                      [](Term symbol) { return symbol.is(Role::Parameter) || isPart(symbol); });
}

}  // namespace

StreamOrder::StreamOrder(const Trace& trace, const Step& work)
    : trace_(trace),
      work_(work),
      after_(trace.streams.size(), work.guard.pool().boolean(false)),
      isLast_(work.guard.pool().boolean(!work.launches.empty())) {
  after_[work.stream] = work.guard.pool().boolean(true);
}

Term StreamOrder::precedes(const Step& step) const {
  Term isAfter = after_[step.stream] || after_[kHostThread];
  if (blocks(trace_.streams[step.stream])) return isAfter || after_[kLegacyStream];
  if (step.stream != kLegacyStream) return isAfter;
  for (const auto [stream, after] : llvm::zip(trace_.streams, after_)) {
    if (blocks(stream)) isAfter = isAfter || after;
  }
  return isAfter;
}

Term StreamOrder::directlyPrecedes(const Step& step) const {
  const bool isDependent = step.stream == work_.stream && step.graph == work_.graph &&
                           step.launches.size() == 1 && step.launches[0].mayStartEarly;
  return isDependent ? isLast_ && !after_[kHostThread] : isLast_.pool().boolean(false);
}

void StreamOrder::advance(const Step& step, bool passesOn) {
  const bool isOnHost = step.stream == kHostThread;
  if (isOnHost ? step.kind == Step::kWork : step.graph != work_.graph) return;
  if ((step.guard && work_.guard).isFalse()) return;
  // A step that may run for reasons out of sight is taken to, since it can only add order.
  Terms conditions = conjunctsOf(beyond(step.guard, work_.guard));
  const std::size_t all = conditions.size();
  llvm::erase_if(conditions, [](Term condition) { return !isInSight(condition); });
  const Term runs = allOf(isLast_.pool(), conditions);
  const Term never = runs.pool().boolean(false);

  Term isAfter = step.kind == Step::kWaitAll ? !never : precedes(step);
  if (step.kind == Step::kWait) isAfter = isAfter || afterEvents_.lookup_or(step.event, never);
  if (step.kind == Step::kRecord) {
    const Term earlier = afterEvents_.lookup_or(step.event, never);
    afterEvents_[step.event] =
        (runs && isAfter) || (conditions.size() == all ? !runs && earlier : earlier);
  }
  Term& after = after_[step.kind == Step::kDrain ? kHostThread : step.stream];
  after = after || (runs && isAfter);
  if ((step.stream == work_.stream || step.stream == kLegacyStream) && !passesOn)
    isLast_ = isLast_ && !runs;
}

}  // namespace crl
