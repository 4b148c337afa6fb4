#include "rules/wording.h"

namespace crl {

std::string cannotTear(const Conflict& conflict) {
  return conflict.store->shape == Shape::Scalar ? "; the value cannot tear" : "";
}

std::string handoffRemedy(const Conflict& conflict) {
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
      return conflict.distance == Distance::SameThread
                 ? "commit the asynchronous copy and wait for it before the other access"
                 : "commit the asynchronous copy, wait for it, and pass a barrier after that, "
                   "before the other access";
    case MissingHalf::Coherence:
      return "nothing in a launch orders a store before a read through __ldg, a texture or a "
             "surface: use a plain load, or a later launch";
    case MissingHalf::None:
      break;
  }
  return "";
}

}  // namespace crl
