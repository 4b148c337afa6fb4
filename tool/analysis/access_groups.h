#pragma once

#include <array>
#include <vector>

#include "model/kernel_model.h"

namespace crl {

/// Accesses of one kind that differ only by constant offsets, with no synchronisation between them.
struct AccessGroup {
  Access hull;  ///< Covers the bytes of all members.
  std::vector<const Access*> members;
  /// The position of the last access, up to its members, that parts those around it.
  int lastDivider = -1;

  /// The access to ask about first: if it meets nothing, no member does.
  const Access& whole() const { return members.size() == 1 ? *members[0] : hull; }
};

/// Groups that differ only by constant multiples of strides that all threads share, such as
/// `a[i]`, `a[i + n]` and `a[i + 2 * n]`, and by the tests of data that guard them.
struct AccessFamily {
  std::vector<const AccessGroup*> groups;
  /// For each of two threads, an access at any of the multiples. Unset for a family of one.
  std::array<Access, 2> hulls;
  std::size_t strides = 0;

  const Access& whole(int thread) const {
    return groups.size() == 1 ? groups[0]->whole() : hulls[thread];
  }
};

/// `groups` are those of one object. They stay single unless there are many.
std::vector<AccessFamily> familiesOf(const std::vector<AccessGroup>& groups,
                                     const KernelModel& model);

/// By object. Accesses that never happen are left out.
std::vector<std::vector<AccessGroup>> groupAccesses(const KernelModel& model);

}  // namespace crl
