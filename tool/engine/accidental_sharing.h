#pragma once

#include "model/conflict.h"

namespace crl {

/// A sign that the threads of a lost update were not meant to meet. An atomic would then end the
/// race and leave the result wrong.
struct AccidentalSharing {
  std::string doubt;   ///< What an atomic would do wrong.
  std::string remedy;  ///< Empty where an atomic is as likely to be right.
};

/// Nothing if each thread brings a contribution of its own to an element that is shared on purpose.
/// `addsVariable` says that the amount is no literal, even if this launch makes it a constant.
std::optional<AccidentalSharing> findAccidentalSharing(const Conflict& conflict,
                                                       const KernelModel& model, bool addsVariable);

}  // namespace crl
