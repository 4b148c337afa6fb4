#include "analysis/ordering/copy_groups.h"

#include <llvm/ADT/STLExtras.h>

#include "model/arithmetic.h"
#include "model/polynomial.h"
#include "model/rewrite.h"

namespace crl {

CopyGroups::CopyGroups(const KernelModel& model) : model_(model) {
  for (const Sync& sync : model.syncs) {
    if (sync.kind < SyncKind::Commit) continue;
    syncs_.push_back(&sync);
    if (sync.loops.size() > level_ + 1) level_ = sync.loops.size() - 1;
  }
  hasOneStage_ = syncs_.size() % 2 == 0;
  for (std::size_t i = 0; i + 1 < syncs_.size(); i += 2) {
    const Sync& commit = *syncs_[i];
    const Sync& wait = *syncs_[i + 1];
    hasOneStage_ &= commit.kind == SyncKind::Commit && wait.kind != SyncKind::Commit &&
                    commit.loops == wait.loops && commit.guard == wait.guard;
  }
}

std::optional<bool> CopyGroups::hasEvidentlyLanded(const Access& copy, const Event& barrier,
                                                   std::size_t depth, bool wraps) const {
  // Events that lie between the same commits and waits, under one guard, have one answer.
  const auto kindOf = [&](const Event& event) {
    const auto later = llvm::partition_point(
        syncs_, [&](const Sync* sync) { return sync->position < event.position; });
    return std::tuple(later - syncs_.begin(), event.guard,
                      event.loops.empty() ? -1 : event.loops.back());
  };
  const auto [entry, isNew] =
      evident_.try_emplace({kindOf(copy), kindOf(barrier), 2 * depth + (wraps ? 1 : 0)});
  if (isNew) entry->second = landsInOrder(copy, barrier, depth, wraps);
  return entry->second;
}

std::optional<bool> CopyGroups::landsInOrder(const Access& copy, const Event& barrier,
                                             std::size_t depth, bool wraps) const {
  std::optional<bool> landed = false;
  // Across a back edge, a guard speaks only for its own iteration.
  const auto isSure = [&](const Sync* sync) {
    const bool isWithCopy = sync->position > copy.position;
    return llvm::all_of(conjunctsOf(sync->guard), [&](Term test) {
      const bool isSteady = !wraps || !test.has(kCounter);
      return ((isSteady || isWithCopy) && follows(test, copy.guard)) ||
             ((isSteady || !isWithCopy) && !test.has(kThread) && follows(test, barrier.guard));
    });
  };
  const auto isInLoop = [&](const Sync* sync) { return commonDepth(*sync, copy) > depth; };
  for (const Sync* wait : syncs_) {
    if (wait->kind == SyncKind::Commit) continue;
    const bool isAfter = wait->position > copy.position;
    const bool isBefore = wait->position < barrier.position;
    if (wraps ? isInLoop(wait) && (isAfter || isBefore) : isAfter && isBefore) {
      const std::int64_t commits = llvm::count_if(syncs_, [&](const Sync* commit) {
        const bool followsCopy = commit->position > copy.position;
        const bool precedesWait = commit->position < wait->position;
        return commit->kind == SyncKind::Commit &&
               (isAfter ? followsCopy && precedesWait
                        : isInLoop(commit) && (followsCopy || precedesWait)) &&
               isSure(commit);
      });
      const bool isEnough =
          wait->kind == SyncKind::WaitForOldest
              ? hasOneStage_ && commits > 0
              : wait->count >= 0 && commits > wait->count && (isAfter || wait->count == 0);
      if (isEnough && isSure(wait)) return true;
      landed.reset();
    } else if ((wraps && isAfter && isBefore) || isInLoop(wait) ||
               commonDepth(*wait, barrier) > depth) {
      landed.reset();
    }
  }
  return landed;
}

std::optional<CopyGroups::Window> CopyGroups::windowOf(const Sync& sync, const Event& copy) const {
  TermPool& pool = *model_.pool;
  if (sync.kind == SyncKind::WaitForOldest ? level_ > 0 : sync.count < 0) return std::nullopt;
  Window window{&sync, pool.boolean(true), pool.constant(0), {}};
  Term guard = sync.guard;
  Term counter;
  if (sync.loops.size() > level_) {
    const Loop& loop = model_.loops[sync.loops[level_]];
    if (loop.continues.has(kThread) || !follows(loop.continues, guard)) return std::nullopt;
    guard = beyond(guard, loop.continues);
    counter = loop.counter;
  }
  for (const Term test : conjunctsOf(guard)) {
    if (!counter.exists() || !contains(test, counter)) {
      if (!follows(test, copy.guard)) window.isMade = window.isMade && test;
      continue;
    }
    const std::int64_t sign =
        test.is(Op::AtMostZero) ? Polynomial(test[0]).coefficientOf(counter) : 0;
    const Term rest = test[0] - counter * sign;
    if (std::abs(sign) != 1 || contains(rest, counter)) return std::nullopt;
    if (sign < 0) window.first = maximum(window.first, rest);
    if (sign > 0) window.end = window.end.exists() ? minimum(window.end, -rest + 1) : -rest + 1;
  }
  return window;
}

/// The end of those that are over by `moment`. Outside a loop there is one.
Term CopyGroups::iterationsBefore(const Window& window, Moment moment) const {
  const Sync& sync = *window.sync;
  Term over = model_.pool->boolean(sync.position < moment.event.position);
  if (sync.loops.size() <= level_) return over;
  if (commonDepth(sync, moment.event) > level_) {
    over = moment.counter + over;
  } else if (over.isTrue()) {
    const auto& [counter, continues] = model_.loops[sync.loops[level_]];
    const Term trips = model_.pool->variable({Role::Bound, "n", Interval::atLeast(0)});
    over = least(trips, Substitution(counter, trips)(!continues));
  }
  return window.end.exists() ? minimum(over, window.end) : over;
}

Term CopyGroups::countBefore(SyncKind kind, llvm::ArrayRef<Window> windows, Moment moment) const {
  const Term none = model_.pool->constant(0);
  Term count = none;
  for (const Window& window : windows) {
    if (window.sync->kind != kind) continue;
    const Term runs = iterationsBefore(window, moment) - window.first;
    const bool isWhole = window.first.equals(0) && !window.end.exists();
    count = count + ite(window.isMade, isWhole ? runs : maximum(runs, none), none);
  }
  return count;
}

Term CopyGroups::hasLanded(Moment copy, Moment barrier) const {
  std::vector<Window> windows;
  for (const Sync* sync : syncs_) {
    const std::optional<Window> window = windowOf(*sync, copy.event);
    if (!window) return {};
    windows.push_back(*window);
  }
  const Term older = countBefore(SyncKind::Commit, windows, copy);
  Terms ways{lt(older, countBefore(SyncKind::WaitForOldest, windows, barrier))};
  for (const Window& wait : windows) {
    if (wait.sync->kind != SyncKind::Wait) continue;
    const Term end = iterationsBefore(wait, barrier);
    const Term closed = countBefore(SyncKind::Commit, windows, {*wait.sync, end - 1});
    ways.push_back(wait.isMade && lt(wait.first, end) && lt(older + wait.sync->count, closed));
  }
  return anyOf(*model_.pool, ways);
}

}  // namespace crl
