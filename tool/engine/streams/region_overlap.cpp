#include "engine/streams/region_overlap.h"

#include "analysis/query/evidence.h"
#include "frontend/lowering/launch_facts.h"
#include "model/arithmetic.h"
#include "model/polynomial.h"
#include "model/rewrite.h"

namespace crl {
namespace {

/// Parts that lie a constant apart are made for sizes that fit. Only sizes this small are tried.
constexpr Interval kModestSize{48, 64};
/// A size that the program computes out of sight is taken to divide into the usual numbers of
/// parts.
constexpr std::int64_t kRoundSize = 48;

/// Where a region lies: the part of its offset that all its accesses share.
Term positionOf(const Region& region) {
  return region.offset - Polynomial(region.offset).part([](const Monomial& m) {
    return m.term.has(kVarying | kData);
  });
}

/// The parameters that decide how far it reaches from there.
Terms sizesOf(const Region& region) {
  Terms sizes = inputsOf(region.offset - positionOf(region));
  for (const Term condition : conjunctsOf(region.guard)) {
    if (condition.has(kVarying)) llvm::append_range(sizes, inputsOf(condition));
  }
  return sizes;
}

/// What the parameters must be for an overlap to be the code's own doing, and not its caller's.
Term sensibleSizes(const Region& first, const Region& second) {
  TermPool& pool = first.offset.pool();
  const Term gap = positionOf(second) - positionOf(first);
  const Terms sizes[] = {sizesOf(first), sizesOf(second)};
  const Terms inGap = inputsOf(gap);
  const auto isTiedTo = [&](const Terms& own) {
    return llvm::all_of(inGap, [&](Term parameter) { return llvm::is_contained(own, parameter); });
  };
  // What the program computes out of sight may be tied to the other's constant size.
  const bool isFromCaller = llvm::none_of(inGap, [](Term t) { return t->symbol->name.empty(); });
  const bool isOneSize =
      (inGap.size() == 1 || Polynomial(gap).monomials().size() == 1) &&
      (isFromCaller || !first.offset.has(kVarying) || !second.offset.has(kVarying));
  if (isOneSize ? !isTiedTo(sizes[0]) && !isTiedTo(sizes[1])
                : !isTiedTo(sizes[0]) || !isTiedTo(sizes[1]))
    return pool.boolean(false);
  Terms conditions;
  for (const Term size : llvm::concat<const Term>(sizes[0], sizes[1])) {
    conditions.push_back(ge(size, llvm::is_contained(inGap, size) ? 1 : 0));
    if (size->symbol->name.empty() && llvm::is_contained(inGap, size))
      conditions.push_back(eq(mod(size, kRoundSize), 0));
    if (gap.is(Op::Constant) && !gap.equals(0) && size->range.high >= kModestSize.high)
      conditions.push_back(ge(size, kModestSize.low) && le(size, kModestSize.high));
  }
  return allOf(pool, conditions);
}

}  // namespace

std::optional<Overlap> findOverlap(LinearSolvers& solvers, const Region& first,
                                   const Region& second, Term context, Term bytes) {
  // The contents of memory may be just what keeps the two apart.
  const bool isSteered[] = {first.offset.has(kData) || first.guard.has(kData),
                            second.offset.has(kData) || second.guard.has(kData)};
  if (isSteered[0] && isSteered[1]) return std::nullopt;
  // What covers the whole buffer meets every access, wherever that is.
  const auto isWhole = [&](const Region& r) {
    return bytes.exists() && r.start.equals(0) && r.length == bytes;
  };
  const bool hasWhole = isWhole(first) || isWhole(second);
  if (!hasWhole && (first.offset.has(kData) || second.offset.has(kData)) &&
      first.start != second.start)
    return std::nullopt;
  Term core = lt(first.offset, second.offset + second.width) &&
              lt(second.offset, first.offset + first.width);
  if (!hasWhole) core = core && sensibleSizes(first, second);
  for (const Region* region : {&first, &second}) {
    core = core && region->guard && ge(region->offset, 0);
    if (bytes.exists()) context = context && le(region->offset + region->width, bytes);
  }
  if (core.isFalse()) return std::nullopt;
  Solver solver(solvers);
  const Evidence evidence = weigh(solver, {core, context});
  if (evidence.outcome != Outcome::Possible) return std::nullopt;

  Terms named = inputsOf(core);
  llvm::erase_if(named, [](Term t) { return t->symbol->name.empty() || !t.is(Role::Parameter); });
  Terms objectives = named;
  objectives.push_back(first.offset);
  Valuation values = solver.smallestSolution(evidence.witness, objectives);
  Overlap overlap{evidence.certainty, std::max(values.exactly(first.offset).value_or(0),
                                               values.exactly(second.offset).value_or(0))};
  for (const Term parameter : named)
    overlap.arguments.push_back({parameter->symbol->name, values.exactly(parameter).value_or(0)});
  return overlap;
}

}  // namespace crl
