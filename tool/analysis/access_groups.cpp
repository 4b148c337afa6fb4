#include "analysis/access_groups.h"

#include <llvm/ADT/STLExtras.h>

#include <map>
#include <numeric>

#include "model/arithmetic.h"
#include "model/polynomial.h"

namespace crl {

std::vector<std::vector<AccessGroup>> groupAccesses(const KernelModel& model) {
  std::vector<std::vector<AccessGroup>> groups(model.objects.size());
  using Key = std::tuple<int, Term, Term, Term, LoopIds, Terms, bool, bool, std::ptrdiff_t, int>;
  std::map<Key, std::size_t> numbers;
  int lastAtomic = -1;
  for (const Access& access : model.accesses) {
    if (access.guard.isFalse()) continue;
    // An atomic may be part of a hand-off, so it parts the accesses around it.
    if (access.isAtomic()) lastAtomic = access.position;
    const auto epoch = llvm::partition_point(
        model.syncs, [&](const Sync& s) { return s.position < access.position; });
    const Term varying = access.offset - Polynomial(access.offset).constant();
    const Key key{access.object,
                  varying,
                  access.guard,
                  access.inBounds,
                  access.loops,
                  access.selectors,
                  access.writes,
                  access.isAsync,
                  epoch - model.syncs.begin(),
                  access.isAtomic() ? -2 - lastAtomic : lastAtomic};
    std::vector<AccessGroup>& ofObject = groups[access.object];
    const auto [entry, isNew] = numbers.try_emplace(key, ofObject.size());
    if (isNew) ofObject.push_back({access, {}});
    AccessGroup& group = ofObject[entry->second];
    group.members.push_back(&access);
    Access& hull = group.hull;
    const std::int64_t gap = (access.offset - hull.offset)->value;
    const std::int64_t begin = std::min<std::int64_t>(gap, 0);
    hull.width = std::max(hull.width, gap + access.width) - begin;
    hull.offset = hull.offset + begin;
    hull.alignment = std::gcd(std::min(hull.alignment, access.alignment), gap);
    hull.bits = {};
  }
  return groups;
}

}  // namespace crl
