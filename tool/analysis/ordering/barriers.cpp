#include "analysis/ordering/barriers.h"

#include <llvm/ADT/STLExtras.h>

#include "model/arithmetic.h"

namespace crl {
/// The stretch of the program from an earlier access to a later one. The threads are in the same
/// iteration of the outer `depth` loops; if `crosses`, the later one is further on in the next.
///
/// Of the barrier instances in it, these are named: those of the two accesses' own iterations, of
/// the neighbouring ones, and of the first iteration of any other loop.
class Barriers::Gap {
 public:
  struct End {
    const Access& access;
    bool isSecond;
  };

  Gap(Barriers& owner, End earlier, End later, std::size_t depth, bool crosses)
      : owner_(owner),
        pair_(owner.pair_),
        pool_(*pair_.model.pool),
        earlier_(earlier),
        later_(later),
        depth_(depth),
        crosses_(crosses),
        shared_(llvm::ArrayRef(later.access.loops).take_front(depth)) {}

  /// The condition under which no barrier is passed in it.
  Term withoutBarrier() {
    const auto& all = owner_.barriers_;
    const Access& earlier = earlier_.access;
    const bool isOneThread = pair_.pairing == Pairing::OneThread;
    const bool missesStores = later_.access.isNonCoherent && earlier.writes && !isOneThread;
    if (isOneThread
            ? !earlier.isAsync() || (!crosses_ && earlier.position == later_.access.position)
            : !missesStores && isSurelyOrdered()) {
      return pool_.boolean(false);
    }
    known_ = ofThread(earlier_, earlier_.access.guard) && ofThread(later_, later_.access.guard);
    if (crosses_) {
      const Loop& loop = pair_.model.loops[later_.access.loops[depth_]];
      Substitution completed = later_.isSecond ? pair_.secondIds() : Substitution();
      completed.replace(loop.counter, counterOf(earlier_, depth_));
      conditions_ = {lt(counterOf(earlier_, depth_), counterOf(later_, depth_)),
                     completed(loop.continues)};
      known_ = known_ && conditions_.back();
    }
    if (known_.isFalse()) return known_;
    if (missesStores) return allOf(pool_, conditions_);
    if (isOneThread && earlier.completion == Completion::CopyGroup) {
      const std::size_t levels = later_.access.loops.size();
      return allOf(pool_, conditions_) && !isAwaited(later_.access, later_, levels, 0, crosses_);
    }
    // The block's barriers come first, since one of them often settles it.
    for (const bool ofWarps : {false, true}) {
      for (const Sync* barrier : all) {
        if ((barrier->scope == Scope::Warp) != ofWarps ||
            (barrier->count == kWarpSize && ofWarps && partsWarps_))
          continue;

        addInstances(*barrier);
        if (isOrdered_) return pool_.boolean(false);
      }
    }
    return allOf(pool_, conditions_);
  }

 private:
  std::size_t innerDepth() const { return depth_ + (crosses_ ? 1 : 0); }

  /// The common case, decided without building a term.
  bool isSurelyOrdered() const {
    if (earlier_.access.isAsync()) return false;
    const auto isInGap = [&](const Sync* barrier) {
      return barrier != nullptr && (crosses_ ? barrier->loops.size() > depth_
                                             : barrier->arrival() > earlier_.access.position &&
                                                   barrier->position < later_.access.position);
    };
    return isInGap(owner_.sureBarriersOf(later_.access).before) ||
           isInGap(owner_.sureBarriersOf(earlier_.access).after);
  }

  Term ofThread(End end, Term term) { return end.isSecond ? pair_.second(shared_)(term) : term; }

  Term counterOf(End end, std::size_t level) const {
    const int loop = end.access.loops[level];
    return end.isSecond && level >= depth_ ? pair_.secondCounter(loop)
                                           : pair_.model.loops[loop].counter;
  }

  void addInstances(const Sync& barrier) {
    const std::size_t withEarlier = commonDepth(barrier, earlier_.access);
    const std::size_t withLater = commonDepth(barrier, later_.access);
    if (withEarlier < innerDepth()) return;
    const bool isAfter = barrier.arrival() > earlier_.access.position;
    const bool isBefore = barrier.position < later_.access.position;
    const Term always = pool_.boolean(true);
    if (isAfter && (crosses_ || isBefore))
      exclude(barrier, earlier_, withEarlier, 0, always, false);
    if (isBefore && (crosses_ || (isAfter && withLater > depth_))) {
      exclude(barrier, later_, withLater, 0, always, crosses_);
    }
    for (std::size_t level = depth_; level < withEarlier; ++level) {
      const bool isCrossed = crosses_ && level == depth_;
      exclude(barrier, earlier_, level + 1, 1,
              isCrossed ? lt(counterOf(earlier_, level) + 1, counterOf(later_, level)) : always,
              true);
    }
    for (std::size_t level = innerDepth(); level < withLater; ++level) {
      exclude(barrier, later_, level + 1, -1, ge(counterOf(later_, level), 1), crosses_);
    }
    // A copy may take several iterations to land.
    if (earlier_.access.isAsync() && crosses_ && withLater > depth_) {
      exclude(barrier, later_, depth_ + 1, -1,
              lt(counterOf(earlier_, depth_) + 1, counterOf(later_, depth_)), true);
    }
    if (owner_.sporadic_.contains(&barrier)) doubtOtherInstances(barrier, withEarlier, withLater);
  }

  /// Where an instance that is not named lies in the gap, no conflict is certain.
  void doubtOtherInstances(const Sync& barrier, std::size_t withEarlier, std::size_t withLater) {
    const bool isInGap = crosses_ || (barrier.position > earlier_.access.position &&
                                      barrier.position < later_.access.position);
    Term exists = pool_.boolean(isInGap && barrier.loops.size() > std::max(withEarlier, withLater));
    for (std::size_t level = depth_; level < withEarlier; ++level) {
      const Term further = counterOf(earlier_, level) + (barrier.loops.size() > level + 1 ? 1 : 2);
      if (crosses_ && level == depth_) {
        exists = exists || lt(further, counterOf(later_, level));
      } else {
        exists = exists || ofThread(earlier_, owner_.nextCompletes(barrier.loops[level]));
      }
    }
    for (std::size_t level = innerDepth(); level < withLater; ++level) {
      exists = exists || ge(counterOf(later_, level), barrier.loops.size() > level + 1 ? 1 : 2);
    }
    if (barrier.scope == Scope::Warp) exists = exists && pair_.inOneGroup(barrier.count);
    conditions_.push_back(!(exists && owner_.passedInSomeIteration_));
  }

  /// Rules out one instance of `barrier`. Its outer `levels` counters are those of `end`, the last
  /// of them moved by `shift`; the others are 0. `wraps` says that a back edge lies before it.
  void exclude(const Sync& barrier, End end, std::size_t levels, int shift, Term exists,
               bool wraps) {
    const auto passedBy = [&](End thread) {
      const Term term = barrier.guard;
      if (!term.has(kVarying)) return term;
      const int sides = (thread.isSecond ? 2 : 0) + (end.isSecond ? 1 : 0);
      Term& known = owner_.instances_[{&barrier, sides, depth_, levels, shift}];
      if (known.exists()) return known;
      Substitution instance = thread.isSecond ? pair_.secondIds() : Substitution();
      for (const auto [level, loop] : llvm::enumerate(barrier.loops)) {
        const Term value = level < levels
                               ? counterOf(end, level) + (level + 1 == levels ? shift : 0)
                               : pool_.constant(0);
        instance.replace(pair_.model.loops[loop].counter, value);
      }
      return known = instance(term);
    };
    // Once the later thread is past a block's barrier, the earlier one has arrived or has left.
    Term orders = exists && passedBy(later_);
    if (barrier.scope == Scope::Warp) {
      orders = allOf(pool_, {orders, pair_.inOneGroup(barrier.count), passedBy(earlier_)});
      if (barrier.condition.exists() && barrier.condition.is(Op::Constant)) {
        const Term named = pair_.isInMask(barrier.condition);
        orders = orders && named && pair_.second()(named);
      } else if (barrier.condition.exists() && !barrier.condition.has(kCounter | kApproximate)) {
        orders = orders && eq(barrier.condition, pair_.second()(barrier.condition));
      }
    }
    if (earlier_.access.isAsync()) orders = orders && hasLanded(barrier, end, levels, shift, wraps);
    orders = beyond(orders, known_);
    isOrdered_ |= orders.isTrue();
    partsWarps_ |= barrier.scope == Scope::Warp && orders == pair_.inOneGroup(kWarpSize);
    conditions_.push_back(!orders);
  }

  /// Whether the earlier access, an asynchronous one, has ended by the instance of `barrier` that
  /// `exclude` names.
  Term hasLanded(const Sync& barrier, End end, std::size_t levels, int shift, bool wraps) {
    const Access& copy = earlier_.access;
    if (copy.completion == Completion::CopyGroup)
      return isAwaited(barrier, end, levels, shift, wraps);
    if (!barrier.barrier.offset.exists() || barrier.barrier.object == BarrierId::kNamed)
      return pool_.boolean(false);
    if (copy.completion == Completion::Unknown) return owner_.perhaps_;
    if (barrier.barrier.object != copy.barrier.object) return pool_.boolean(false);
    const Term awaited = barrier.barrier.offset;
    const bool isOwnIteration =
        &end.access == &copy && shift == 0 && levels == barrier.loops.size();
    if (awaited.has(kCounter) && !isOwnIteration) return owner_.perhaps_;
    return ofThread(earlier_, eq(awaited, copy.barrier.offset));
  }

  /// The same for a copy in a group, by a run of any event.
  Term isAwaited(const Event& barrier, End end, std::size_t levels, int shift, bool wraps) const {
    const CopyGroups& groups = owner_.copyGroups_;
    const Access& copy = earlier_.access;
    if (const auto evident = groups.hasEvidentlyLanded(copy, barrier, depth_, wraps))
      return pool_.boolean(*evident);
    const std::size_t level = groups.level();
    if (depth_ < level) return owner_.perhaps_;
    const Term first = pool_.constant(0);
    Term landed = groups.hasLanded(
        {copy, copy.loops.size() > level ? counterOf(earlier_, level) : first},
        {barrier,
         levels > level ? counterOf(end, level) + (levels == level + 1 ? shift : 0) : first});
    if (!landed.exists()) return owner_.perhaps_;
    if (earlier_.isSecond) landed = pair_.secondIds()(landed);
    // The last instances of a loop that has ended are not named.
    const bool hasEnded =
        barrier.loops.size() > level && commonDepth(barrier, later_.access) <= level;
    return hasEnded ? landed || owner_.perhaps_ : landed;
  }

  Barriers& owner_;
  ThreadPair& pair_;
  TermPool& pool_;
  End earlier_;
  End later_;
  std::size_t depth_;
  bool crosses_;
  llvm::ArrayRef<int> shared_;
  Term known_;
  Terms conditions_;
  bool isOrdered_ = false;
  bool partsWarps_ = false;  ///< The threads are known to be of two warps.
};

Barriers::Barriers(ThreadPair& pair)
    : pair_(pair), copyGroups_(pair.model), loopHasBarrier_(pair.model.loops.size()) {
  perhaps_ = doubt(*pair.model.pool, "a wait for some of the asynchronous copies");
  lacksProxyFence_ = doubt(*pair.model.pool, "a proxy fence before an asynchronous operation");
  passedInSomeIteration_ = doubt(*pair.model.pool, "a barrier that only some iterations pass");
  for (const Sync& sync : pair.model.syncs) {
    if (sync.kind != SyncKind::Barrier || (!pair.inOneBlock && sync.scope < Scope::Device))
      continue;
    barriers_.push_back(&sync);
    Term own = sync.guard;
    for (const int loop : sync.loops) {
      loopHasBarrier_[loop] = true;
      own = beyond(own, pair.model.loops[loop].continues);
    }
    if (own.has(kCounter)) sporadic_.insert(&sync);
  }
}

Term Barriers::nextCompletes(int loop) {
  Term& known = nextCompletes_[loop];
  const auto& [counter, continues] = pair_.model.loops[loop];
  if (!known.exists()) known = Substitution(counter, counter + 1)(continues);
  return known;
}

Barriers::SureBarriers Barriers::sureBarriersOf(const Access& access) {
  const auto [entry, isNew] = sureBarriers_.try_emplace({access.position, access.guard});
  if (!isNew) return entry->second;
  for (const Sync* barrier : barriers_) {
    const bool isAfter = barrier->position > access.position;
    if (isAfter && barrier->arrival() < access.position) continue;
    if (barrier->scope < Scope::Block || (isAfter && barrier->guard.has(kThread)) ||
        commonDepth(*barrier, access) != barrier->loops.size() ||
        !follows(barrier->guard, access.guard)) {
      continue;
    }
    (isAfter ? entry->second.after : entry->second.before) = barrier;
    if (isAfter) break;
  }
  return entry->second;
}

llvm::SmallVector<Interleaving, 2> Barriers::interleavings(const Access& first,
                                                           const Access& second) {
  std::size_t depth = commonDepth(first, second);
  while (depth > 0 && pair_.pairing != Pairing::OneThread &&
         !loopHasBarrier_[first.loops[depth - 1]])
    --depth;
  llvm::SmallVector<Interleaving, 2> found;
  const auto add = [&](bool firstIsEarlier, std::size_t level, bool crosses) {
    const Gap::End a{first, false};
    const Gap::End b{second, true};
    const auto [earlier, later] = firstIsEarlier ? std::pair(a, b) : std::pair(b, a);
    Term condition = Gap(*this, earlier, later, level, crosses).withoutBarrier();
    // A barrier is not enough before an access through the async proxy.
    if (later.access.completion == Completion::Unknown && !earlier.access.isAsync())
      condition = condition || lacksProxyFence_;
    if (condition.isFalse()) return;
    MissingHalf missing = earlier.access.isAsync() ? MissingHalf::Wait : MissingHalf::None;
    if (later.access.isNonCoherent) missing = MissingHalf::Coherence;
    found.push_back(
        {LoopIds(llvm::ArrayRef(first.loops).take_front(level)), condition, crosses, missing});
  };
  add(first.position <= second.position, depth, false);
  for (std::size_t level = depth; level-- > 0;) {
    add(true, level, true);
    if (&first != &second) add(false, level, true);
  }
  return found;
}

}  // namespace crl
