#include "analysis/access_groups.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

#include <functional>
#include <map>
#include <numeric>

#include "model/arithmetic.h"
#include "model/polynomial.h"

namespace crl {
namespace {

using Key = std::tuple<int, Term, Term, Term, LoopIds, Terms, bool, Completion, Term, bool,
                       std::ptrdiff_t, int>;

/// Equal for accesses that differ at most in what `offset` leaves out of theirs.
Key keyOf(const KernelModel& model, const Access& access, Term offset, int lastDivider) {
  const auto epoch = llvm::partition_point(
      model.syncs, [&](const Sync& s) { return s.position < access.position; });
  return {access.object,
          offset,
          access.guard,
          access.inBounds,
          access.loops,
          access.selectors,
          access.writes,
          access.completion,
          access.barrier.offset.exists()
              ? access.barrier.offset + access.barrier.object * (std::int64_t{1} << 32)
              : offset,
          access.isNonCoherent,
          epoch - model.syncs.begin(),
          access.isAtomic() ? -2 - lastDivider : lastDivider};
}

bool isStride(const Monomial& monomial) {
  return !monomial.term.has(kVarying | kData | kApproximate | kAddress);
}

/// The group's hull, made whatever the data say.
Access withoutTestsOfData(const AccessGroup& group) {
  Access hull = group.hull;
  Terms tests = conjunctsOf(hull.guard);
  llvm::erase_if(tests, [](Term test) { return test.has(kData) && test.has(kVarying); });
  hull.guard = allOf(hull.guard.pool(), tests);
  return hull;
}

/// Each thread chooses its own multiples.
void addHulls(AccessFamily& family) {
  const llvm::ArrayRef<const AccessGroup*> groups = family.groups;
  Access hull = groups[0]->hull;
  if (llvm::any_of(groups,
                   [&](const AccessGroup* group) { return group->hull.guard != hull.guard; }))
    hull = withoutTestsOfData(*groups[0]);
  TermPool& pool = hull.offset.pool();
  std::vector<Polynomial> gaps;
  llvm::SetVector<Term> strides;
  std::int64_t begin = 0;
  std::int64_t end = 0;
  for (const AccessGroup* group : groups) {
    const Polynomial& gap = gaps.emplace_back(group->hull.offset - hull.offset);
    for (const Monomial& monomial : gap.monomials()) strides.insert(monomial.term);
    begin = std::min(begin, gap.constant());
    end = std::max(end, gap.constant() + group->hull.width);
  }
  hull.offset = hull.offset + begin;
  hull.width = end - begin;
  hull.alignment = 1;
  hull.bits = {};
  family.hulls = {hull, hull};
  family.strides = strides.size();
  for (const Term stride : strides) {
    std::int64_t unit = 0;
    Interval reach{0, 0};
    for (const Polynomial& gap : gaps) {
      const std::int64_t multiple = gap.coefficientOf(stride);
      unit = std::gcd(unit, multiple);
      reach = {std::min(reach.low, multiple), std::max(reach.high, multiple)};
    }
    for (Access& ofThread : family.hulls) {
      const Term steps = pool.variable({Role::Counter, "k", {0, (reach.high - reach.low) / unit}});
      ofThread.offset = ofThread.offset + stride * (steps * unit + reach.low);
    }
  }
}

}  // namespace

std::vector<AccessFamily> familiesOf(const std::vector<AccessGroup>& groups,
                                     const KernelModel& model) {
  // Up to here it is cheap, and more exact, to ask about each pair of groups.
  constexpr std::size_t kFewGroups = 32;
  std::vector<AccessFamily> families;
  std::map<Key, std::size_t> numbers;
  for (const AccessGroup& group : groups) {
    std::size_t number = families.size();
    if (groups.size() > kFewGroups && !group.hull.isAtomic()) {
      const Term own = Polynomial(group.hull.offset).part(std::not_fn(isStride));
      number =
          numbers
              .try_emplace(keyOf(model, withoutTestsOfData(group), own, group.lastDivider), number)
              .first->second;
    }
    if (number == families.size()) families.emplace_back();
    families[number].groups.push_back(&group);
  }
  for (AccessFamily& family : families) {
    if (family.groups.size() > 1) addHulls(family);
  }
  return families;
}

std::vector<std::vector<AccessGroup>> groupAccesses(const KernelModel& model) {
  std::vector<std::vector<AccessGroup>> groups(model.objects.size());
  std::map<Key, std::size_t> numbers;
  int lastDivider = -1;
  std::vector<char> wasAsync(model.objects.size());
  for (const Access& access : model.accesses) {
    if (access.guard.isFalse()) continue;
    // An atomic may be part of a hand-off, so it parts the accesses around it.
    if (access.isAtomic()) lastDivider = access.position;
    // A thread's own accesses are ordered before its asynchronous ones, but not after them.
    if (std::exchange(wasAsync[access.object], access.isAsync()) != access.isAsync())
      lastDivider = access.position;
    const Term varying = access.offset - Polynomial(access.offset).constant();
    const Key key = keyOf(model, access, varying, lastDivider);
    std::vector<AccessGroup>& ofObject = groups[access.object];
    const auto [entry, isNew] = numbers.try_emplace(key, ofObject.size());
    if (isNew) ofObject.push_back({access, {}, lastDivider});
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
