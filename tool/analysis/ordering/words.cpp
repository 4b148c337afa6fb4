#include "analysis/ordering/words.h"

#include <llvm/ADT/STLExtras.h>

#include "model/arithmetic.h"
#include "model/limits.h"

namespace crl {
namespace {

/// The word's share of an object's known contents; null if they do not show it.
Term givenValue(const Object& object, const Access& atomic) {
  const auto isZero = [](const Cell& cell) { return cell.term.equals(0); };
  if (!atomic.offset.is(Op::Constant)) {
    const auto isAsFirst = [&](const Cell& cell) {
      return cell.size == atomic.width && cell.term == object.contents[0].term;
    };
    const bool isUniform =
        llvm::all_of(object.contents, isZero) || llvm::all_of(object.contents, isAsFirst);
    return isUniform && !object.contents.empty() ? object.contents[0].term : Term();
  }
  const Value cells = slice(object.contents, atomic.offset->value, atomic.width);
  return cells.empty() ? Term() : pack(atomic.offset.pool(), cells, atomic.width);
}

}  // namespace

bool changesMemory(const Access& access) {
  if (!access.writes || !access.isAtomic()) return access.writes;
  const Term operand = storedBy(access);
  if (access.atomic == AtomicOp::CompareExchange) return operand != access.result[kAtomicComparand];
  return (access.atomic != AtomicOp::Add && access.atomic != AtomicOp::Or) || !operand.equals(0);
}

Term storedBy(const Access& write) { return pack(write.offset.pool(), write.value, write.width); }

bool setsValue(const Access& write) {
  using enum AtomicOp;
  return llvm::is_contained({None, Store, Exchange, CompareExchange, Max}, write.atomic);
}

Term succeeds(Term result, AtomicOp operation) {
  const Term mark = result[kAtomicOperand];
  if (operation == AtomicOp::Exchange) return ne(result, mark);
  if (operation == AtomicOp::Or) return truth(mark) && eq(bitAnd(result, mark), 0);
  // To store what it compares with claims nothing. Keys from outside are taken to avoid that value.
  const Term found = eq(result, result[kAtomicComparand]);
  return mark.has(kData | kParameter | kApproximate | kAddress)
             ? found
             : found && ne(mark, result[kAtomicComparand]);
}

Words::Words(const Timeline& timeline, Solver& solver)
    : timeline_(timeline), solver_(solver), premises_(timeline.model.premises()) {
  for (const Access& access : timeline.model.accesses) {
    if (access.isAtomic() && access.result.is(Role::AtomicResult))
      origins_.try_emplace(access.result->symbol, &access);
  }
}

std::optional<Moment> Words::originOf(Term result) const {
  const Access* atomic = origins_.lookup(result->symbol);
  if (atomic == nullptr || result->operands.size() != kAtomicCounters + atomic->loops.size())
    return std::nullopt;
  Moment run = timeline_.own(*atomic);
  for (int axis = 0; axis < 3; ++axis) {
    run.thread[axis] = result[kAtomicThreadIds + axis];
    run.block[axis] = result[kAtomicBlockIds + axis];
  }
  run.counters = Terms(result->operands.drop_front(kAtomicCounters));
  return run;
}

bool Words::isPossible(Term condition) {
  return solver_.solve({condition, premises_}) != Outcome::Impossible;
}

Term Words::doubtAbout(const Access& atomic) {
  Term& known = doubts_[atomic.object];
  if (!known.exists()) {
    known =
        doubt(timeline_.pool, "a hand-off through '" + timeline_.model.objects[atomic.object].name +
                                  "' whose values could not be followed");
  }
  return known;
}

bool Words::mayBeConcurrent(const Access& a, const Access& b) {
  const auto [entry, isNew] = concurrent_.try_emplace({&a, &b});
  if (!isNew) return entry->second;
  const Moment x = timeline_.own(a);
  const Moment y = timeline_.any(b);
  return entry->second = isPossible(timeline_.happens(x) && timeline_.happens(y) &&
                                    timeline_.atOneAddress(x, y) && !timeline_.precedes(x, y) &&
                                    !timeline_.precedes(y, x));
}

const SyncWord& Words::of(const Access& atomic) {
  const auto [entry, isNew] = words_.try_emplace(&atomic);
  SyncWord& word = entry->second;
  if (!isNew) return word;
  const Moment read = timeline_.own(atomic);
  std::size_t candidates = 0;
  for (const Access& write : timeline_.model.accesses) {
    if (!changesMemory(write) || !mayOverlap(write, atomic)) continue;
    // A store that data steers onto the word is a conflict of its own, and no part of a protocol.
    if (!write.isAtomic() && write.offset.has(kData) && !atomic.offset.has(kData)) continue;
    const bool isWhole = write.width == atomic.width && write.alignment >= write.width;
    if (++candidates <= limits::kWritesOfWord && isWhole && write.offset != atomic.offset) {
      const Moment run = timeline_.any(write);
      if (!isPossible(timeline_.happens(read) && timeline_.happens(run) &&
                      timeline_.atOneAddress(read, run))) {
        continue;
      }
    }
    word.isRegular &= isWhole && candidates <= limits::kWritesOfWord;
    word.writes.push_back(&write);
  }
  findStart(word, atomic);
  return word;
}

void Words::findStart(SyncWord& word, const Access& atomic) {
  const Object& object = timeline_.model.objects[atomic.object];
  const Term zero = timeline_.pool.constant(0);
  word.isLeftover = object.start == Start::Leftover;
  if (object.start == Start::Given) word.initial = givenValue(object, atomic);
  word.isAssumedClear = word.isLeftover || object.start == Start::NotShown;
  if (word.isAssumedClear) word.initial = zero;

  // A store that barriers put before every other use gives the value to start from.
  while (word.isRegular && !word.writes.empty()) {
    const Access& store = *word.writes.front();
    const auto isLater = [&](const Access* use) {
      return use->position > store.position && commonDepth(*use, store) == 0 &&
             !mayBeConcurrent(store, *use);
    };
    if (!setsValue(store) || store.atomic == AtomicOp::CompareExchange || !isLater(&atomic) ||
        !llvm::all_of(llvm::drop_begin(word.writes), isLater)) {
      break;
    }
    const Term value = storedBy(store);
    word.initial = value.has(kVarying | kWritten) ? Term() : value;
    word.isAssumedClear = word.isLeftover = false;
    word.writes.erase(word.writes.begin());
  }
}

}  // namespace crl
