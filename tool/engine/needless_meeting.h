#pragma once

#include "model/conflict.h"

namespace crl {

/// A sign that the threads of a lost update were not meant to meet. An atomic would then end the
/// race and leave the result wrong.
struct NeedlessMeeting {
  std::string doubt;   ///< What an atomic would do wrong.
  std::string remedy;  ///< Empty where an atomic is as likely to be right.
};

/// Nothing if each thread brings a contribution of its own to an element that is shared on purpose.
std::optional<NeedlessMeeting> findNeedlessMeeting(const Conflict& conflict,
                                                   const KernelModel& model);

}  // namespace crl
