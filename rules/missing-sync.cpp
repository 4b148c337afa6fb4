#include "rules/rule.h"

namespace crl::rules {
namespace {

std::string remedyFor(const Subject& subject) {
  const Conflict& conflict = subject.conflict;
  if (conflict.excuse == Excuse::UnusedRead)
    return "the reading thread never uses the value; read only what it uses, and only where it "
           "does";
  if (conflict.excuse == Excuse::ThroughShuffle) {
    return "the stored value comes from that read through a shuffle, so the read has ended; a "
           "__syncwarp() before the store makes that defined";
  }
  if (conflict.missingHalf != MissingHalf::None) return handoffRemedy(conflict);
  if (conflict.distance == Distance::OtherBlock) {
    return "no block barrier orders two blocks: write to a separate buffer, or split the kernel in "
           "two";
  }
  const bool isOfWarp =
      conflict.distance == Distance::SameWarp && conflict.advice.mend != Advice::Mend::Barrier;
  const std::string barrier = isOfWarp ? "__syncwarp()" : "__syncthreads()";
  if (conflict.advice.mend == Advice::Mend::Restructure) {
    return conflict.other->writes
               ? "no barrier between two statements was found to order the stores: give each "
                 "thread "
                 "its own elements, or move one store behind a barrier that all threads reach"
               : "no barrier between two statements was found to order them: read into a variable, "
                 "let all threads pass a " +
                     barrier + ", and then store; or write to a separate buffer";
  }
  if (conflict.acrossIterations) {
    return "put a " + barrier + " between one iteration's access and the next one's" +
           (subject.lines.empty() ? "" : ", on " + subject.lines);
  }
  return "put a " + barrier + " between " +
         (subject.lines.empty() ? "the two accesses" : subject.lines);
}

Wording word(const Subject& subject) {
  const Conflict& conflict = subject.conflict;
  std::string message;
  if (conflict.hazard == Hazard::LateStore && conflict.distance == Distance::SameThread) {
    message +=
        "a thread stores to " + subject.store + " and to " + subject.other +
        " while its asynchronous copy is in flight, so the earlier store can undo the later one";
  } else if (conflict.hazard == Hazard::LateStore) {
    message += "one thread's store to " + subject.store +
               " is not ordered with another's store to " + subject.other +
               ", so the earlier statement can undo the later one";
  } else if (conflict.distance == Distance::SameThread) {
    message += "a thread writes " + subject.store + " and reads " + subject.other +
               " while its asynchronous copy is in flight, so the read may get the old value or "
               "the new one";
  } else {
    message += "one thread writes " + subject.store + " while another reads " + subject.other +
               ", so the read may get the old value or the new one";
  }
  message += cannotTear(conflict);
  if (conflict.store->shape == Shape::Vector)
    message += "; the vector stays whole in optimised builds only";
  return {message, remedyFor(subject)};
}

}  // namespace

RuleLogic missingSync() { return {{Hazard::StaleOrEarlyRead, Hazard::LateStore}, word}; }

}  // namespace crl::rules
