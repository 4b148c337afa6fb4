#include "rules/wording.h"

namespace crl {

namespace {

std::string remedyFor(const Subject& subject) {
  const Conflict& conflict = subject.conflict;
  const std::string fence =
      conflict.distance == Distance::OtherBlock ? "__threadfence()" : "__threadfence_block()";
  std::string release = "the release is missing: call " + fence +
                        " between the access and the atomic that signals it";
  std::string acquire =
      "the acquire is missing: call " + fence + " between seeing the signal and the access";
  switch (conflict.missingHalf) {
    case MissingHalf::Release:
      return release;
    case MissingHalf::Acquire:
      return acquire;
    case MissingHalf::Both:
      return release + "; and " + acquire;
    case MissingHalf::Wait:
      return "wait for the asynchronous copy, and pass a barrier after that, before the read";
    case MissingHalf::None:
      break;
  }
  if (conflict.distance == Distance::OtherBlock) {
    return "no block barrier orders two blocks: write to a separate buffer, or split the kernel in "
           "two";
  }
  const std::string barrier =
      conflict.distance == Distance::SameWarp ? "__syncwarp()" : "__syncthreads()";
  return "put a " + barrier +
         (conflict.acrossIterations ? " between one iteration's access and the next one's"
                                    : " between the two accesses");
}

}  // namespace

Wording wordMissingSync(const Subject& subject) {
  const Conflict& conflict = subject.conflict;
  std::string message = conflict.keptApartByData ? "unless the data keeps them apart, " : "";
  if (conflict.hazard == Hazard::LateStore) {
    message += "one thread's store to " + subject.store +
               " is not ordered with another's store to " + subject.other +
               ", so the earlier statement can undo the later one";
  } else {
    message += "one thread writes " + subject.store + " while another reads " + subject.other +
               ", so the read may get the old value or the new one";
  }
  if (conflict.store->shape == Shape::Scalar) message += "; the value cannot tear";
  if (conflict.store->shape == Shape::Vector)
    message += "; the vector stays whole in optimised builds only";
  return {message, remedyFor(subject)};
}

}  // namespace crl
