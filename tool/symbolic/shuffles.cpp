#include "symbolic/shuffles.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/bit.h>

#include "model/arithmetic.h"
#include "model/rewrite.h"

namespace crl {
namespace {

constexpr std::uint16_t kFromLanes = kData | kWritten;
/// For a value that is tied to what the lanes pass in a way that is not followed.
constexpr std::uint16_t kRelated = kFromLanes | kApproximate | kUnknown;
constexpr const char* kActiveLanes = "the lanes that happen to run together";
constexpr const char* kMaskedBallot = "ballot";
/// A larger term is not rewritten for another lane.
constexpr unsigned kLargestValue = 200;
/// A larger vote is not worked out for each lane.
constexpr unsigned kLargestVote = 24;

bool isSameInAllLanes(Term value) { return !value.has(kThread | kPlaceholder); }

Term isWidthOfShuffle(Term width) {
  Terms widths;
  for (std::int64_t lanes = 1; lanes <= kWarpSize; lanes *= 2) widths.push_back(eq(width, lanes));
  return anyOf(width.pool(), widths);
}

bool hasWholeWarpsInRows(const KernelModel& model) {
  return model.blockDim[0].constant().value_or(kWarpSize) % kWarpSize == 0;
}

}  // namespace

bool namesAllLanes(Term mask) {
  return mask.is(Op::Constant) && (mask->value & kAllLanes) == kAllLanes;
}

Term Shuffles::inLane(Term value, Term source, std::int64_t size) const {
  const KernelModel& model = run_.model;
  const bool isOneRow = model.blockDim[0].constant().value_or(size) % size == 0 ||
                        (model.blockDim[1].equals(1) && model.blockDim[2].equals(1));
  if (!isOneRow || value.has(kPlaceholder) || value->size >= kLargestValue) return {};
  const Term x = model.threadIdx[0];
  return Substitution(x, div(x, size) * size + source)(value);
}

Term Shuffles::madeOf(Term result, Term passed) {
  if (passed.has(kData) && !run_.rehearsing) run_.shuffled[result->symbol] = passed;
  return result;
}

Term Shuffles::supplied(StepKey key, Term from, Group group, Interval range) {
  // Only what comes from the contents of memory is free to take any value.
  const bool isFree = from.has(kData | kPlaceholder);
  return run_.groupValue(llvm::hash_combine(key, isFree), group, isFree ? kFromLanes : kRelated,
                         range);
}

void Shuffles::handOver(Term value) {
  if (value.has(kData)) run_.synchronise({.kind = SyncKind::Exchange, .condition = value});
}

Term Shuffles::shuffle(StepKey key, Shuffle kind, Term value, Term operand, Term width) {
  handOver(value);
  run_.model.usesShuffles = true;
  if (width.has(kParameter) && !width.has(kVarying | kData | kApproximate))
    run_.require(isWidthOfShuffle(width));
  if (isSameInAllLanes(value)) return value;
  if (!width.is(Op::Constant))
    return run_.unknown(key, "a shuffle of a width that is not constant");
  const std::int64_t size = std::clamp<std::int64_t>(width->value, 1, kWarpSize);
  const Term own = mod(run_.model.threadIdx[0], size);
  if (kind == Shuffle::Index) {
    const Term exact = inLane(value, mod(operand, size), size);
    if (exact.exists()) return exact;
    return run_.pool.operation(
        "lane",
        {madeOf(run_.groupValue(key, Group::warp(size), kFromLanes), value), mod(operand, size)});
  }
  run_.wantsUnrolling |= kind == Shuffle::Butterfly;
  // Lanes swap values only within a segment. Beyond it some keep their own.
  const bool swaps = kind == Shuffle::Butterfly && operand->range.low < size;
  Term result;
  if (!value.has(kData) && (kind != Shuffle::Butterfly || operand->range.within({0, size - 1}))) {
    const Term moved = kind == Shuffle::Up ? own - operand : own + operand;
    const Term source =
        swaps ? bitXor(own, operand) : ite(ge(moved, 0) && lt(moved, size), moved, own);
    result = inLane(value, source, size);
  }
  if (!swaps) return result.exists() ? result : madeOf(supplied(key, value, {}), value);
  // Lanes may well agree on what they make of this, in ways that `combine` does not see.
  if (!result.exists()) result = madeOf(run_.groupValue(key, {}, kRelated | kMayAgree), value);
  if (operand.is(Op::Constant) && llvm::has_single_bit(static_cast<std::uint64_t>(operand->value)))
    exchanges_[result] = {value, operand->value};
  return result;
}

Term Shuffles::reduce(StepKey key, Term value, std::int64_t size) {
  run_.model.usesShuffles = true;
  // Warps that all reduce the same values, as in the second half of a block's sum, agree too.
  const Axes& ids = run_.model.threadIdx;
  const Term lane = mod(ids[0], kWarpSize);
  const bool isSameInAllWarps =
      size <= kWarpSize && hasWholeWarpsInRows(run_.model) && value->size < kLargestValue &&
      !value.has(kPlaceholder) && Substitution(ids[0], lane)(value) == value &&
      llvm::none_of(
          llvm::drop_begin(ids), [&](Term id) { return id.has(kThread) && contains(value, id); });
  if (!isSameInAllWarps) return madeOf(run_.groupValue(key, Group::warp(size), kFromLanes), value);
  const Term ofBlock =
      madeOf(run_.groupValue(llvm::hash_combine(key), {Scope::Block}, kFromLanes), value);
  return size == kWarpSize ? ofBlock : run_.pool.operation("lane", {ofBlock, div(lane, size)});
}

Term Shuffles::combine(StepKey key, Term a, Term b) {
  for (const auto& [own, partners] : {std::pair(a, b), std::pair(b, a)}) {
    const auto exchange = exchanges_.find(partners);
    if (exchange == exchanges_.end() || exchange->second.source != own) continue;
    const std::int64_t bits = ignoredLaneBits_.lookup(own) | exchange->second.mask;
    const bool isGroup = llvm::has_single_bit(static_cast<std::uint64_t>(bits + 1));
    Term result = reduce(llvm::hash_combine(key, bits), own, isGroup ? bits + 1 : kWarpSize);
    if (!isGroup) {
      const Term others = bitAnd(lane(), run_.pool.constant((kWarpSize - 1) & ~bits));
      result = run_.pool.operation("lane", {result, others});
    }
    ignoredLaneBits_[result] = bits;
    return result;
  }
  return {};
}

Term Shuffles::lane() const {
  const KernelModel& model = run_.model;
  return mod(hasWholeWarpsInRows(model) ? model.threadIdx[0] : model.linearThread(), kWarpSize);
}

Term Shuffles::reduceAmong(StepKey key, Term value, Term mask) {
  if (!mask.exists()) return reduce(key, value, kWarpSize);
  return run_.pool.operation("lane", {supplied(key, value, Group::warp()), mask});
}

Term Shuffles::vote(StepKey key, Vote kind, Term condition, Term mask) {
  // Votes on the contents of memory come out any way, whichever lanes are on this path.
  if (mask.exists() && mask.is(Role::Unknown) && isActiveMask(mask) && kind != Vote::Ballot &&
      (condition.has(kData) || !run_.path.has(kThread))) {
    return truth(ifTogether(
        vote(key, kind, condition, {}),
        run_.unknown(llvm::hash_combine(key, kind), "a vote of the active lanes", {0, 1})));
  }
  if (kind == Vote::Ballot) {
    if (!mask.exists()) return ballot(key, condition, kWarpSize);
    handOver(condition);
    const Term bits = run_.pool.operation(
        kMaskedBallot, {run_.groupValue(key, Group::warp(), kRelated), mask}, {0, kAllLanes});
    outcomes_[bits] = ite(vote(llvm::hash_combine(key), Vote::Any, condition, mask),
                          maximum(bits, run_.pool.constant(1)), run_.pool.constant(0));
    return bits;
  }
  const auto forSome = [&](Term holds, bool isNegated) {
    const StepKey own = llvm::hash_combine(key, isNegated);
    if (!mask.exists() || isSameInAllLanes(holds)) return any(own, holds, kWarpSize);
    return truth(reduceAmong(own, holds, mask));
  };
  if (kind == Vote::Any) return forSome(condition, false);
  const Term all = !forSome(!condition, true);
  return kind == Vote::All ? all : all || !forSome(condition, false);
}

Term Shuffles::any(StepKey key, Term vote, std::int64_t size) {
  if (isSameInAllLanes(vote)) return vote;
  if (vote.has(kData | kPlaceholder)) return truth(reduce(key, vote, size));
  Terms votes;
  const bool isFull = run_.model.threadsPerBlock().constant().value_or(size) % size == 0;
  for (std::int64_t lane = 0; lane < size; ++lane) {
    const Term theirs = isFull && size <= kWarpSize && vote->size <= kLargestVote
                            ? inLane(vote, run_.pool.constant(lane), size)
                            : Term();
    if (!theirs.exists()) return truth(supplied(key, vote, Group::warp(size), {0, 1}));
    votes.push_back(theirs);
  }
  return anyOf(run_.pool, votes);
}

Term Shuffles::ballot(StepKey key, Term vote, std::int64_t size) {
  handOver(vote);
  TermPool& pool = run_.pool;
  const Group group = Group::warp(size);
  const std::int64_t full = (std::int64_t{1} << std::min(size, kWarpSize)) - 1;
  const Term some = any(llvm::hash_combine(key, 1), vote, size);
  const Term notAll = any(llvm::hash_combine(key, 2), !vote, size);
  const bool isFull = run_.model.threadsPerBlock().constant().value_or(size) % size == 0;
  // Its bits follow from what the lanes pass, so they are not free to take any value.
  const auto result = [&](std::int64_t ofAll) {
    key = llvm::hash_combine(key);
    const Term value = run_.groupValue(key, group, kRelated, {0, ofAll});
    key = llvm::hash_combine(key);
    const Term mixed =
        run_.groupValue(key, group, kRelated, {1, std::max<std::int64_t>(ofAll - 1, 1)});
    outcomes_[value] =
        ite(some, isFull ? ite(notAll, mixed, pool.constant(ofAll)) : mixed, pool.constant(0));
    return value;
  };
  const Term bits = result(full);
  if (size == kWarpSize) {
    const Term count = result(kWarpSize);
    ballots_[bits] = {key, vote, count};
  }
  return bits;
}

Term Shuffles::settle(Term condition) const {
  if (outcomes_.empty()) return condition;
  Substitution settled;
  walk(condition, [&](Term test) {
    if (test.is(Op::And) || test.is(Op::Or)) return true;
    const Terms symbols = test.isCondition() ? outerSymbolsOf(test) : Terms();
    const Term outcome = symbols.size() == 1 ? outcomes_.lookup(symbols[0]) : Term();
    if (!outcome.exists()) return false;
    const auto given = [&](Term value) { return Substitution(symbols[0], value)(test); };
    // That a count is not zero follows from a thread's own rank, and proofs need that tie.
    const bool isCount = symbols[0]->range.high == kWarpSize;
    if (!isCount || given(run_.pool.constant(0)) == given(run_.pool.constant(1)))
      settled.replace(test, given(outcome));
    return false;
  });
  return settled(condition);
}

Term Shuffles::voteBehind(Term mask) const {
  const auto found = ballots_.find(mask);
  return found != ballots_.end() ? found->second.vote : Term();
}

Term Shuffles::activeMask(StepKey key) { return run_.unknown(key, kActiveLanes, {1, kAllLanes}); }

bool Shuffles::isActiveMask(Term mask) {
  if (mask.is(Role::Operation) && mask->symbol->name == kMaskedBallot) return isActiveMask(mask[1]);
  return mask.is(Role::Unknown) && mask->symbol->name == kActiveLanes;
}

Term Shuffles::ifTogether(Term usual, Term otherwise) {
  const Symbol together{.role = Role::Operation,
                        .name = "whether lanes run together",
                        .range = {0, 1},
                        .traits = kData};
  const Symbol* symbol = run_.symbolAt(llvm::hash_value(together.name), together);
  return ite(truth(run_.pool.apply(symbol)), usual, otherwise);
}

Term Shuffles::countVotes(Term bits) {
  if (bits == pow2(lane()) - 1) return lane();
  const auto found = ballots_.find(bits.is(Op::Mod) && bits[1] == pow2(lane()) ? bits[0] : bits);
  if (found == ballots_.end()) return {};
  const auto [key, vote, count] = found->second;
  return found->first == bits ? count : rank(llvm::hash_combine(key), vote, lane(), count);
}

Shuffles::Sums Shuffles::scan(StepKey key, Term amount, Group group) {
  handOver(amount);
  const Term thread = run_.model.linearThread();
  const bool isWarp = group.scope == Scope::Warp;
  const Term members = isWarp ? run_.pool.constant(group.size) : run_.model.threadsPerBlock();
  if (isSameInAllLanes(amount))
    return {amount * (isWarp ? mod(thread, group.size) : thread), amount * members};
  const Term total =
      run_.groupValue(key, group, kFromLanes | kApproximate, {0, (amount * members)->range.high});
  return {rank(llvm::hash_combine(key), amount, thread, total), total};
}

Term Shuffles::rank(StepKey key, Term amount, Term member, Term total) {
  const Symbol symbol{.role = Role::Rank,
                      .name = "a value that other threads supply",
                      .range = {0, total->range.high},
                      .isReason = true};
  return run_.pool.apply(run_.symbolAt(key, symbol), {amount, member, total});
}

}  // namespace crl
