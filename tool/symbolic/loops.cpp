#include "symbolic/loops.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include "model/arithmetic.h"
#include "symbolic/trip_counts.h"

namespace crl {
namespace {

/// A loop that halves or doubles an `int` ends within so many iterations, and is unrolled.
constexpr std::int64_t kLongestGeometric = 32;
/// A loop with no closed form is unrolled if it is this short.
constexpr std::int64_t kLongestIrregular = 8;
/// Nested unrolling multiplies the accesses, so it stops at so many copies of a body.
constexpr std::int64_t kMostCopies = 64;
/// Trial runs of a body, each of which finds more of the variables that it changes.
constexpr int kMostRehearsals = 8;

/// A loop in a helper changes other objects in each call. Past this many, it forgets those that it
/// has left alone.
constexpr std::size_t kMostNotedObjects = 16;

/// Adds `bytes` to sorted, disjoint ranges. Returns whether that changed them.
bool cover(std::vector<Interval>& ranges, Interval bytes) {
  if (llvm::any_of(ranges, [&](Interval range) { return bytes.within(range); })) return false;
  llvm::erase_if(ranges, [&](Interval range) {
    const bool overlaps = range.low < bytes.high && bytes.low < range.high;
    if (overlaps) bytes = bytes.hull(range);
    return overlaps;
  });
  ranges.insert(llvm::partition_point(ranges, [&](Interval r) { return r.low < bytes.low; }),
                bytes);
  return true;
}

/// Adds the bytes in which `object` differs to `changed`. Returns whether any were new.
bool coverChanges(ChangedBytes& changed, int object, const Locals& locals, const Contents& start,
                  const Contents& end) {
  const Value& before = locals.valueIn(start, object);
  bool grew = false;
  for (const Cell& cell : locals.valueIn(end, object)) {
    if (slice(before, cell.offset, cell.size) != scalarValue(cell.term, cell.size))
      grew |= cover(changed[object], {cell.offset, cell.end()});
  }
  return grew;
}

Term termIn(TermPool& pool, const Value& value, Interval bytes) {
  const Value cells = slice(value, bytes.low, bytes.high - bytes.low);
  return cells.empty() ? Term() : pack(pool, cells, bytes.high - bytes.low);
}

/// The update of a flag that ends the loop, given that the loop has gone on.
Term givenTest(const Carried& part, Term test) {
  const Term flag = part.placeholder;
  const bool isUp = part.initial.exists() && part.initial.isTrue() && follows(truth(flag), test);
  if (part.start != flag || (!isUp && !follows(!flag, test))) return part.next;
  const Term next = Substitution(flag, flag.pool().boolean(isUp))(part.next);
  return next->range.within({0, 1}) ? next : part.next;
}

Term leavingCondition(TermPool& pool, llvm::ArrayRef<Run::Jump> exits, Term entry) {
  Term leaves = pool.boolean(false);
  for (const Run::Jump& exit : llvm::reverse(exits))
    leaves = leaves || beyond(exit.state.path, entry);
  return leaves;
}

}  // namespace

void Loops::execute(const LoopCode& code) {
  const Run::Region region = run_.enter();
  Notes& notes = notes_[code.statement];
  if (code.step && notes.changed.empty() && notes.unrollUpTo == 0) previewStep(code, notes);
  const std::int64_t most = notes.unrollUpTo;
  if (most == 0 || !unroll(code, most)) summarise(code, most == 0);
  run_.leave(code.statement, region);
}

void Loops::previewStep(const LoopCode& code, Notes& notes) {
  const llvm::SaveAndRestore rehearsing(run_.rehearsing, true);
  const llvm::SaveAndRestore jumps(run_.jumps, {});
  const std::size_t scope = run_.locals.mark();
  Run::State before = run_.state();
  const Term enters = code.test();
  if (!enters.isFalse()) code.step();
  if (enters.isTrue() && !run_.isDead() && code.test().isFalse()) notes.unrollUpTo = 1;
  run_.locals.release(scope);
  noteChanges(notes, before.contents, run_.locals.contents);
  run_.restore(std::move(before));
}

/// Runs iterations while the test is constant. Returns whether the loop has ended.
bool Loops::unroll(const LoopCode& code, std::int64_t most) {
  // Most unrolled loops end long before `most`, so they count as no more than this.
  constexpr std::int64_t kTypicalTrips = 8;
  if (copies_ > kMostCopies) return false;
  const llvm::SaveAndRestore copies(copies_, copies_ * std::min(most, kTypicalTrips));
  const llvm::SaveAndRestore context(run_.context);
  const StepKey key = run_.keyOf(code.statement);
  for (std::int64_t trip = 0; !run_.isDead(); ++trip) {
    run_.context = llvm::hash_combine(key, trip);
    const std::size_t scope = run_.locals.mark();
    Run::State before = run_.state();
    Term test;
    {
      const llvm::SaveAndRestore rehearsing(run_.rehearsing, true);
      test = code.test();
    }
    run_.locals.release(scope);
    run_.restore(std::move(before));
    if (!test.isFalse() && (trip == most || !test.isTrue())) return false;
    run_.jump(code.statement, !code.test());
    if (!run_.isDead()) code.body();
    run_.locals.release(scope);
  }
  return true;
}

Loops::Iteration Loops::iterate(const LoopCode& code, int id, Term counter, Term reached,
                                bool testSuffices) {
  const std::size_t firstJump = run_.jumps.size();
  const std::size_t scope = run_.locals.mark();
  const StepKey key = run_.keyOf(code.statement);
  const Term outside = run_.path;
  memory_.crossLoopEdge(key, 0);
  run_.loops.push_back({id, counter, key});
  Iteration iteration{.counter = counter, .entry = run_.path = outside && reached};
  iteration.test = asBound(code.test(), counter);
  run_.jump(code.statement, !iteration.test);
  if (testSuffices) run_.path = outside && beyond(run_.path, iteration.entry);
  if (!run_.isDead()) code.body();
  run_.loops.pop_back();
  memory_.crossLoopEdge(key, 1);
  run_.locals.release(scope);
  const auto first = run_.jumps.begin() + static_cast<std::ptrdiff_t>(firstJump);
  iteration.exits.assign(std::make_move_iterator(first), std::make_move_iterator(run_.jumps.end()));
  run_.jumps.erase(first, run_.jumps.end());
  iteration.reachesEnd = !run_.isDead();
  if (!run_.rehearsing) run_.model.loops[id].continues = beyond(run_.path, outside);
  iteration.end = std::move(run_.locals.contents);
  run_.path = outside;
  return iteration;
}

void Loops::plantPlaceholders(const Notes& notes, Rehearsal& rehearsal) {
  Locals& locals = run_.locals;
  for (const auto& [object, ranges] : notes.changed) {
    if (!locals.isLive(object)) continue;
    Value value = locals.valueIn(locals.contents, object);
    for (const Interval bytes : ranges) {
      Carried part;
      part.initial = termIn(run_.pool, value, bytes);
      part.placeholder = run_.pool.variable({Role::Placeholder, "x"});
      const bool isPointer = part.initial.exists() && part.initial.has(kAddress);
      part.start = isPointer ? part.initial + part.placeholder : part.placeholder;
      const std::int64_t size = bytes.high - bytes.low;
      overwrite(value, bytes.low, size, scalarValue(part.start, size));
      rehearsal.slots.push_back({object, bytes});
      rehearsal.parts.push_back(part);
    }
    locals.set(locals.contents, object, std::move(value));
  }
}

bool Loops::noteChanges(Notes& notes, const Contents& start, const Contents& end) {
  bool grew = false;
  for (const int object : run_.locals.differences(start, end)) {
    grew |= coverChanges(notes.changed, object, run_.locals, start, end);
  }
  return grew;
}

ChangedBytes Loops::applyForecast(const LoopCode& code, Notes& notes) {
  if (forecasts == nullptr) return {};
  const auto found = forecasts->find({code.place, run_.locals.mark()});
  if (found == forecasts->end()) return {};
  for (const Memory::ObjectName& name : found->second.written())
    memory_.expectWrite(run_.keyOf(code.statement), name);
  ChangedBytes added = found->second.changedBytes(run_.locals);
  std::erase_if(added, [&](const auto& entry) { return !notes.changed.insert(entry).second; });
  return added;
}

Loops::Rehearsal Loops::rehearse(const LoopCode& code) {
  const llvm::SaveAndRestore rehearsing(run_.rehearsing, true);
  const llvm::SaveAndRestore wantsUnrolling(run_.wantsUnrolling, false);
  Notes& notes = notes_[code.statement];
  const Run::State before = run_.state();
  const Term counter = run_.pool.variable({Role::Counter, "k", Interval::atLeast(0)});
  const StepKey key = run_.keyOf(code.statement);
  Rehearsal rehearsal;
  int lastFirstNew = -1;  // Set after a round that has found nothing but objects that it made.
  ChangedBytes expected = applyForecast(code, notes);
  for (int round = 0;; ++round) {
    const int firstNew = static_cast<int>(run_.model.objects.size());
    rehearsal = {};
    const llvm::SaveAndRestore nested(nested_, rehearsal.nested.get());
    plantPlaceholders(notes, rehearsal);
    const Contents start = run_.locals.contents;
    memory_.takeNewWrites(key);
    rehearsal.iteration = iterate(code, -1, counter, run_.pool.boolean(true), false);
    run_.restore(before);
    if (!rehearsal.iteration.reachesEnd) rehearsal.iteration.end = start;
    const ChangedBytes forecast = std::exchange(expected, {});
    if (memory_.dropExpectedWrites(key) ||
        !LoopForecast::comesTrue(forecast, run_.locals, start, rehearsal.iteration.end)) {
      for (const int object : llvm::make_first_range(forecast)) notes.changed.erase(object);
      --round;
      continue;
    }
    // A pointer that the loop changes leads to an object of its own in each rehearsal. Unlike a
    // global that is first named here, the next rehearsal leaves that alone.
    const std::vector<int> changed = run_.locals.differences(start, rehearsal.iteration.end);
    const auto wasMadeInLastRound = [&](int object) {
      return object >= lastFirstNew && object < firstNew;
    };
    bool oldGrew = memory_.takeNewWrites(key);
    bool hasNew = false;
    for (const int object : changed) {
      (object < firstNew ? oldGrew : hasNew) |=
          coverChanges(notes.changed, object, run_.locals, start, rehearsal.iteration.end);
    }
    if (!oldGrew &&
        (!hasNew || (lastFirstNew >= 0 && llvm::none_of(changed, wasMadeInLastRound)))) {
      if (hasNew || notes.changed.size() > kMostNotedObjects) {
        std::erase_if(notes.changed, [&](const auto& entry) {
          return entry.first >= firstNew || !llvm::binary_search(changed, entry.first);
        });
      }
      if (forecasts != nullptr && code.place != 0) {
        forecasts->insert_or_assign(
            {code.place, run_.locals.mark()},
            LoopForecast(run_.locals, notes.changed, start, rehearsal.iteration.end,
                         memory_.loadedObjectsWrittenIn(key)));
      }
      break;
    }
    lastFirstNew = oldGrew ? -1 : firstNew;
    if (round == kMostRehearsals) {
      run_.noteGap("the variables of a loop could not be followed", true);
      break;
    }
  }
  for (auto [slot, part] : llvm::zip(rehearsal.slots, rehearsal.parts)) {
    const Value& after = run_.locals.valueIn(rehearsal.iteration.end, slot.object);
    part.next = termIn(run_.pool, after, slot.bytes);
    if (!part.next.exists()) part.next = part.start;
    part.next = givenTest(part, rehearsal.iteration.test);
  }
  solveRecurrences(rehearsal.parts, counter);
  rehearsal.wantsUnrolling = run_.wantsUnrolling;
  return rehearsal;
}

std::optional<Loops::Rehearsal> Loops::recall(const LoopCode& code) {
  const auto found = nested_->find(run_.keyOf(code.statement));
  if (found == nested_->end() || !inThisRun_) return std::nullopt;
  Rehearsal rehearsal = std::move(found->second);
  nested_->erase(found);
  for (auto [slot, part] : llvm::zip(rehearsal.slots, rehearsal.parts)) {
    for (Term* term : {&part.initial, &part.start, &part.closed}) {
      if (term->exists()) *term = inThisRun_(*term);
    }
    // Only this run knows which earlier stores its loads see, and an index needs that.
    const Value& now = run_.locals.valueIn(run_.locals.contents, slot.object);
    if (part.exact && part.initial != termIn(run_.pool, now, slot.bytes)) return std::nullopt;
  }
  Iteration& iteration = rehearsal.iteration;
  iteration.test = inThisRun_(iteration.test);
  for (Run::Jump& exit : iteration.exits)
    exit.state.path = inThisRun_(beyond(exit.state.path, iteration.entry));
  iteration.entry = run_.pool.boolean(true);
  return rehearsal;
}

void Loops::summarise(const LoopCode& code, bool mayUnroll) {
  if (run_.isDead()) return;
  std::optional<Rehearsal> recalled = run_.rehearsing ? std::nullopt : recall(code);
  Rehearsal rehearsal = recalled ? std::move(*recalled) : rehearse(code);
  Substitution closed;
  for (const Carried& part : rehearsal.parts) {
    closed.replace(part.placeholder, part.closed - (part.start - part.placeholder));
  }
  const Term counter = rehearsal.iteration.counter;
  const Term test = asBound(closed(rehearsal.iteration.test), counter);
  // A bound that the loop around this one chooses is simplest as a constant.
  run_.wantsUnrolling |= hasPart(
      test, kPlaceholder, [](Term t) { return t.is(Op::Ite) && !t.has(kData | kParameter); });
  if (mayUnroll && Substitution(counter, run_.pool.constant(0))(test).is(Op::Constant)) {
    const auto isIrregular = [](const Carried& p) { return !p.exact && !p.closed.has(kData); };
    const std::int64_t trips = mostTrips(test, counter);
    const bool isGeometric = hasPart(test, kCounter, [](Term t) { return t.is(Op::Pow2); });
    const bool gains = rehearsal.wantsUnrolling || llvm::any_of(rehearsal.parts, isIrregular);
    std::int64_t most = isGeometric ? kLongestGeometric : 0;
    if (trips <= 1 || (gains && trips <= kLongestIrregular))
      most = std::max<std::int64_t>(trips, 1);
    if (most > 0) {
      notes_[code.statement].unrollUpTo = most;
      if (!unroll(code, most)) summarise(code, false);
      return;
    }
  }
  if (!run_.rehearsing) return finish(perform(code, rehearsal, closed), nullptr);
  finish(rehearsal.iteration, &closed);
  (*nested_)[run_.keyOf(code.statement)] = std::move(rehearsal);
}

Loops::Iteration Loops::perform(const LoopCode& code, const Rehearsal& rehearsal,
                                Substitution& closed) {
  TermPool& pool = run_.pool;
  const Iteration& rehearsed = rehearsal.iteration;
  const Term test = asBound(closed(rehearsed.test), rehearsed.counter);
  const int id = static_cast<int>(run_.model.loops.size());
  const std::int64_t trips = std::max<std::int64_t>(mostTrips(test, rehearsed.counter), 1);
  const Term counter = pool.variable({Role::Counter, "k" + std::to_string(id), {0, trips}, id});
  Substitution real(rehearsed.counter, counter);
  const Term otherExits =
      closed(leavingCondition(pool, rehearsed.exits, rehearsed.entry) && rehearsed.test);
  const Term continues = rehearsed.reachesEnd ? real(test && !otherExits) : pool.boolean(false);
  run_.model.loops.push_back({counter, continues});

  Term reached = Substitution(counter, counter - 1)(continues);
  const bool monotone = isMonotone(continues, counter);
  if (!monotone) {
    // This names only the first and the last of the earlier iterations.
    reached = reached && Substitution(counter, pool.constant(0))(continues);
    if (!continues.has(kData)) {
      reached = reached && (le(counter, 2) || doubt(pool, "a loop that may end early"));
    }
  }
  for (const auto [slot, part] : llvm::zip(rehearsal.slots, rehearsal.parts)) {
    if (part.closed == part.initial) continue;
    const std::int64_t size = slot.bytes.high - slot.bytes.low;
    run_.locals.write(slot.object, pool.constant(slot.bytes.low), size, {},
                      scalarValue(real(part.closed), size));
  }
  const llvm::SaveAndRestore nested(nested_, rehearsal.nested.get());
  const auto inThisRun = [&, outer = inThisRun_](Term term) {
    return real(closed(outer ? outer(term) : term));
  };
  const llvm::SaveAndRestore<llvm::function_ref<Term(Term)>> translation(inThisRun_, inThisRun);
  return iterate(code, id, counter, eq(counter, 0) || reached, monotone && continues == real(test));
}

void Loops::finish(Iteration iteration, Substitution* closed) {
  TermPool& pool = run_.pool;
  const Term outside = run_.path;
  const auto close = [&](Term term) { return closed != nullptr ? (*closed)(term) : term; };
  const Term leaves = close(leavingCondition(pool, iteration.exits, iteration.entry));
  const Term bound = pool.variable({Role::Bound, "n", Interval::atLeast(0)});
  Substitution last(iteration.counter,
                    least(bound, Substitution(iteration.counter, bound)(leaves)));
  const auto atExit = [&](Value value) {
    for (Cell& cell : value) cell.term = last(close(cell.term));
    return value;
  };
  const Contents none;
  for (Run::Jump& exit : iteration.exits) {
    const Term own = last(close(beyond(exit.state.path, iteration.entry)));
    exit.state.path = iteration.exits.size() == 1 ? outside : outside && own;
    exit.value = atExit(exit.value);
    for (const int object : run_.locals.differences(exit.state.contents, none)) {
      const Value& value = run_.locals.valueIn(exit.state.contents, object);
      Value after = atExit(value);
      if (after != value) run_.locals.set(exit.state.contents, object, std::move(after));
    }
    if (exit.target == run_.kernelEnd()) run_.noteExit(own);
    run_.jumps.push_back(std::move(exit));
  }
  if (leaves.has(kWritten)) {
    Sync spin;
    spin.kind = SyncKind::Spin;
    spin.condition = last(leaves);
    run_.synchronise(spin);
  }
  run_.path = pool.boolean(false);
}

}  // namespace crl
