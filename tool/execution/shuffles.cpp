#include "execution/shuffles.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/bit.h>

#include "model/arithmetic.h"
#include "model/rewrite.h"

namespace crl {
namespace {

constexpr std::uint16_t kFromLanes = kData | kWritten;

bool isSameInAllLanes(Term value) { return !value.has(kThread | kPlaceholder); }

bool hasWholeWarpsInRows(const KernelModel& model) {
  return model.blockDim[0].constant().value_or(kWarpSize) % kWarpSize == 0;
}

}  // namespace

bool namesAllLanes(Term mask) {
  constexpr std::int64_t kAllLanes = 0xffffffff;
  return mask.is(Op::Constant) && (mask->value & kAllLanes) == kAllLanes;
}

Term Shuffles::fromLane(StepKey key, Term value, Term lane, Term width) {
  if (isSameInAllLanes(value)) return value;
  const KernelModel& model = run_.model;
  const std::int64_t size =
      std::clamp<std::int64_t>(width.constant().value_or(kWarpSize), 1, kWarpSize);
  const bool isOneRow = model.blockDim[0].constant().value_or(size) % size == 0 ||
                        (model.blockDim[1].equals(1) && model.blockDim[2].equals(1));
  constexpr unsigned kLargestValue = 200;
  if (isOneRow && width.is(Op::Constant) && !value.has(kPlaceholder) &&
      value->size < kLargestValue) {
    const Term x = model.threadIdx[0];
    return Substitution(x, div(x, size) * size + mod(lane, size))(value);
  }
  if (!width.is(Op::Constant))
    return run_.unknown(key, "a shuffle of a width that is not constant");
  const Term lanes = run_.groupValue(key, Group::warp(size), kFromLanes);
  return run_.pool.operation("lane", {lanes, lane});
}

Term Shuffles::fromPartner(StepKey key, Term value, Term mask) {
  if (isSameInAllLanes(value)) return value;
  run_.wantsUnrolling = true;
  // Lanes may well agree on what they make of this, in ways that `combine` does not see.
  const Term result = run_.groupValue(key, {}, kFromLanes | kUnknown | kApproximate | kMayAgree);
  if (mask.is(Op::Constant) && llvm::has_single_bit(static_cast<std::uint64_t>(mask->value))) {
    exchanges_[result] = {value, mask->value};
  }
  return result;
}

Term Shuffles::fromOther(StepKey key, Term value) {
  if (isSameInAllLanes(value)) return value;
  return run_.groupValue(key, {}, kFromLanes);
}

Term Shuffles::reduce(StepKey key, Term value, std::int64_t size) {
  // Warps that all reduce the same values, as in the second half of a block's sum, agree too.
  constexpr unsigned kLargestValue = 200;
  const Axes& ids = run_.model.threadIdx;
  const Term lane = mod(ids[0], kWarpSize);
  const bool isSameInAllWarps =
      size <= kWarpSize && hasWholeWarpsInRows(run_.model) && value->size < kLargestValue &&
      !value.has(kPlaceholder) && Substitution(ids[0], lane)(value) == value &&
      llvm::none_of(
          llvm::drop_begin(ids), [&](Term id) { return id.has(kThread) && contains(value, id); });
  if (!isSameInAllWarps) return run_.groupValue(key, Group::warp(size), kFromLanes);
  const Term ofBlock = run_.groupValue(llvm::hash_combine(key), {Scope::Block}, kFromLanes);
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

Term Shuffles::ballot(StepKey key, Term vote) {
  // Its bits follow from what the lanes pass, so they are not free to take any value.
  constexpr std::uint16_t kTraits = kFromLanes | kApproximate | kUnknown;
  const Term bits = run_.groupValue(key, Group::warp(), kTraits, Interval::atLeast(0));
  if (vote.exists()) {
    key = llvm::hash_combine(key);
    ballots_[bits] = {key, vote, run_.groupValue(key, Group::warp(), kTraits, {0, kWarpSize})};
  }
  return bits;
}

Term Shuffles::countVotes(Term bits) {
  const auto found = ballots_.find(bits.is(Op::Mod) && bits[1] == pow2(lane()) ? bits[0] : bits);
  if (found == ballots_.end()) return {};
  const auto [key, vote, count] = found->second;
  return found->first == bits ? count : rank(llvm::hash_combine(key), vote, lane(), count);
}

Term Shuffles::rank(StepKey key, Term amount, Term member, Term total) {
  const Symbol symbol{.role = Role::Rank,
                      .name = "a value that other threads supply",
                      .range = {0, total->range.high},
                      .isReason = true};
  return run_.pool.apply(run_.symbolAt(key, symbol), {amount, member, total});
}

}  // namespace crl
