#include "rules/rule.h"

namespace crl::rules {
namespace {

Wording word(const Subject& subject) {
  const Conflict& conflict = subject.conflict;
  const std::string whole = cannotTear(conflict);
  switch (conflict.hazard) {
    case Hazard::DoubleClaim:
      return {
          "two threads can both find " + subject.store + " unclaimed, so both act on it" + whole,
          "claim it with atomicCAS or atomicExch, and act on what that returns"};
    case Hazard::PlainAgainstAtomic:
      return {"a plain access and an atomic of another thread meet at " + subject.store +
                  ", so the atomic's effect can be overwritten or missed" + whole,
              "order the two with a barrier or an earlier launch, or make both atomic"};
    case Hazard::NarrowScope:
      return {"the atomic on " + subject.store +
                  " has too narrow a scope for the threads that share it, so an update can be lost",
              conflict.distance == Distance::OtherBlock ? "use an atomic of device scope"
                                                        : "use an atomic of block scope or wider"};
    case Hazard::PeekBeforeAtomic:
      return {"a plain read of " + subject.other +
                  " decides whether to try this atomic, and may see a stale value",
              "this is harmless if a stale value costs only a needless atomic; a relaxed atomic "
              "load makes it defined"};
    default:
      break;
  }
  std::string message =
      "two threads update " + subject.store + " at once, so one update is lost" + whole;
  if (conflict.hasChangedFlag)
    message += ", and iterating to a fixed point recovers the lost update";
  if (conflict.missingHalf == MissingHalf::None) {
    return {message, "make the update one atomic operation, or give each thread its own element"};
  }
  return {message, handoffRemedy(conflict)};
}

}  // namespace

RuleLogic needsAtomic() {
  return {{Hazard::LostUpdate, Hazard::DoubleClaim, Hazard::PlainAgainstAtomic, Hazard::NarrowScope,
           Hazard::PeekBeforeAtomic},
          word};
}

}  // namespace crl::rules
