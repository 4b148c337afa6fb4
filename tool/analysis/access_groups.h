#pragma once

#include <vector>

#include "model/kernel_model.h"

namespace crl {

/// Accesses of one kind that differ only by constant offsets, with no synchronisation between them.
struct AccessGroup {
  Access hull;  ///< Covers the bytes of all members.
  std::vector<const Access*> members;

  /// The access to ask about first: if it meets nothing, no member does.
  const Access& whole() const { return members.size() == 1 ? *members[0] : hull; }
};

/// By object. Accesses that never happen are left out.
std::vector<std::vector<AccessGroup>> groupAccesses(const KernelModel& model);

}  // namespace crl
