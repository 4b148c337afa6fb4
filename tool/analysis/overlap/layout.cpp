#include "analysis/overlap/layout.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallSet.h>

#include <numeric>

#include "analysis/assumptions/inputs.h"
#include "model/arithmetic.h"
#include "model/polynomial.h"
#include "model/rewrite.h"

namespace crl {
namespace {

Terms variablesOf(Term term) {
  return collect(term, kVarying, [](Term t) { return t.isVariable(); });
}

Terms sizesOf(Term term) { return collect(term, 0, isUniformInput); }

bool mentionsAny(Term term, llvm::ArrayRef<Term> parts) {
  return llvm::any_of(parts, [&](Term part) { return contains(term, part); });
}

bool sharesAny(llvm::ArrayRef<Term> a, llvm::ArrayRef<Term> b) {
  return llvm::any_of(a, [&](Term term) { return llvm::is_contained(b, term); });
}

/// The `n` of `i - n <= 0`, and that of `i - (n + 15) / 16 <= 0`.
Terms limitsIn(Term guard) {
  Terms limits;
  const Polynomial parts(guard);
  for (const auto [limit, coefficient] : parts.monomials()) {
    const Term inner = limit.is(Op::Div) && limit[1].is(Op::Constant) ? limit[0] : limit;
    const Term size = inner - Polynomial(inner).constant();
    if (coefficient < 0 && isUniformInput(size)) limits.push_back(size);
  }
  return limits;
}

/// The `n` of each `i % n` that is a summand of `index`.
Terms moduliOf(Term index) {
  Terms moduli;
  const Polynomial parts(index);
  for (const Monomial& part : parts.monomials()) {
    if (part.term.is(Op::Mod) && part.term.has(kVarying) && isUniformInput(part.term[1]))
      moduli.push_back(part.term[1]);
  }
  return moduli;
}

bool hasOwnStride(const Monomial& monomial) {
  return monomial.term.has(kVarying) && llvm::any_of(monomial.factors(), isUniformInput);
}

/// Whether `other` goes through the buffer in rows of another length than `strided` does.
bool hasOtherStride(Term stride, Term strided, Term other) {
  if (!splitBy(other, stride).quotient.equals(0)) return false;
  const auto [row, column] = splitBy(strided, stride);
  Terms rowIds = variablesOf(row);
  llvm::erase_if(rowIds, [&](Term id) { return id.has(kData) || contains(column, id); });
  const Polynomial own(strided);
  return row.has(kVarying) && llvm::any_of(Polynomial(other).monomials(), [&](const Monomial& m) {
           if (own.coefficientOf(m.term) != 0 || m.term.has(kData) != row.has(kData)) return false;
           const auto isNew = [&](Term t) { return isUniformInput(t) && !contains(strided, t); };
           return mentionsAny(m.term, rowIds) ||
                  (m.term.has(kVarying) && llvm::any_of(m.factors(), isNew));
         });
}

/// As the `halo` of `blockIdx.x * (256 - halo)` does, which steps over nothing itself.
bool shortensStride(Term size, Term offset) {
  const Polynomial parts(offset);
  const Polynomial rows(splitBy(offset, size).quotient);
  return llvm::any_of(rows.monomials(), [&](const Monomial& row) {
    return row.term.has(kVarying) && row.coefficient < 0 && parts.coefficientOf(row.term) > 0;
  });
}

/// The stride is a multiple of every step that the column takes.
Term isRound(const StrideSplit& split) {
  // No row is padded to a larger multiple, and it keeps the product from overflowing.
  constexpr std::int64_t kLargestMultiple = std::int64_t{1} << 20;
  const Polynomial below(split.below);
  std::int64_t multiple = 1;
  for (const Monomial& monomial : below.monomials()) {
    const std::int64_t step = monomial.term.is(Op::Product) ? kLargestBlock : 1;
    if (std::abs(monomial.coefficient) > kLargestMultiple) continue;
    const std::int64_t next = std::lcm(multiple, std::abs(monomial.coefficient) * step);
    if (next <= kLargestMultiple) multiple = next;
  }
  return eq(mod(split.stride, multiple), 0) && ge(split.stride, 2);
}

/// The size of the groups into which the column splits one index, as in `i / 32 * 32 + i % 32 / 2`;
/// else 1. A format that comes in such groups has only whole ones.
std::int64_t groupIn(Term column) {
  const Polynomial parts(column);
  for (const auto [remainder, scale] : parts.monomials()) {
    if (!remainder.is(Op::Mod) || !remainder.has(kThread) || !remainder[1].is(Op::Constant))
      continue;
    // The group stands as a quotient, or as the index less the remainder.
    const std::int64_t size = std::max(parts.coefficientOf(div(remainder[0], remainder[1])),
                                       parts.coefficientOf(remainder[0]) * remainder[1]->value);
    if (size > 1) return size;
  }
  return 1;
}

}  // namespace

Layout::Layout(const ThreadPair& pair, Solver& solver)
    : pair_(pair), model_(pair.model), solver_(solver) {}

bool Layout::isAllowed(Term condition) {
  const auto [entry, isNew] = allowed_.try_emplace(condition);
  if (isNew) entry->second = !solver_.refutesQuickly(condition && model_.premises());
  return entry->second;
}

bool Layout::isStride(Term stride) const {
  if (stride.has(kVarying | kWritten) || stride.is(Role::Shape) || stride.is(Op::Product))
    return false;
  if (stride.is(Op::Sum)) {
    return llvm::any_of(model_.arguments, [&](const NamedTerm& argument) {
      return primitivePart(argument.term) == stride;
    });
  }
  // A pitch in bytes is often turned into one in elements first.
  const Term inner = stride.is(Op::Div) && stride[1].is(Op::Constant) ? stride[0] : stride;
  return isUniformInput(inner) || llvm::any_of(model_.arguments, [&](const NamedTerm& argument) {
           return contains(argument.term, stride);
         });
}

/// Two planes look just like a buffer and a shifted copy of it, so it takes three.
bool Layout::separatesPlanes(Term size, int object) {
  // As for x, y and z. Two multiples of a size may be any pair of offsets.
  constexpr std::size_t kFewestPlanes = 3;
  const auto [entry, isNew] = planeSizes_.try_emplace({size, object});
  if (!isNew) return entry->second;
  llvm::SmallSet<std::int64_t, 4> planes;
  for (const Access& access : model_.accesses) {
    if (access.object == object) planes.insert(Polynomial(access.offset).coefficientOf(size));
  }
  return entry->second = planes.size() >= kFewestPlanes;
}

bool Layout::isExtentOfAnIndex(Term size) {
  if (extents_) return extents_->contains(size);
  extents_.emplace();
  llvm::DenseSet<Term> seen;
  const auto note = [&](Term condition) {
    if (!seen.insert(condition).second) return;
    for (const Term literal : conjunctsOf(condition)) {
      if (literal.is(Op::AtMostZero) && literal.has(kVarying))
        extents_->insert_range(limitsIn(literal[0]));
    }
  };
  for (const Access& access : model_.accesses) {
    note(access.guard);
    if (seen.insert(access.offset).second) {
      for (const Term remainder :
           collect(access.offset, kVarying, [](Term t) { return t.is(Op::Mod); }))
        extents_->insert(remainder[1]);
    }
    for (const Cell& cell : access.value) {
      if (cell.term.is(Op::Ite)) note(cell.term[0]);
    }
  }
  extents_->insert_range(llvm::concat<const Term>(model_.blockDim, model_.gridDim));
  for (const Loop& loop : model_.loops) note(loop.continues);
  return extents_->contains(size);
}

/// Whether some access of the object takes `stride` as the end of its row, too.
bool Layout::boundsAColumn(Term stride, int object) {
  const auto [entry, isNew] = rowLengths_.try_emplace({stride, object});
  if (!isNew) return entry->second;
  return entry->second = llvm::any_of(model_.accesses, [&](const Access& access) {
           if (access.object != object) return false;
           const auto [row, column] = splitBy(access.offset, stride);
           return row.has(kVarying) && llvm::any_of(conjunctsOf(access.guard), [&](Term literal) {
                    return contains(literal, stride) && mentionsAny(literal, variablesOf(column));
                  });
         });
}

Terms Layout::sizesBehindShapes(Term guard) const {
  llvm::SmallSetVector<Term, 8> sizes;
  const auto expand = [&](Term name) {
    if (const Term formula = definitionOf(model_, name); formula.exists())
      sizes.insert_range(sizesOf(formula));
  };
  llvm::for_each(collect(guard, Role::Shape), expand);
  for (std::size_t next = 0; next < sizes.size();) expand(sizes[next++]);
  return Terms(sizes.getArrayRef());
}

Layout::Extents Layout::extentsOf(const StrideSplit& split, llvm::ArrayRef<Term> sizes,
                                  llvm::ArrayRef<Term> guards) const {
  Extents extents{.ofRow = moduliOf(split.above),
                  .ofColumn = moduliOf(split.below),
                  .tiedByCode = mentionsAny(split.below, sizes)};
  const Terms rowIds = variablesOf(split.above);
  const Terms columnIds = variablesOf(split.below);
  for (const Term guard : guards) {
    // A test of what an index finds says nothing of that index.
    const auto isId = [](Term t) { return t.has(kVarying) && !t.has(kData); };
    if (guard.has(kData) && llvm::none_of(outerSymbolsOf(guard), isId)) continue;
    const bool boundsRow = mentionsAny(guard, rowIds);
    if (mentionsAny(guard, columnIds)) {
      extents.tiedByCode |= mentionsAny(guard, sizes);
      llvm::append_range(extents.ofColumnGrid, sizesBehindShapes(guard));
      const Terms limits = boundsRow ? Terms() : limitsIn(guard);
      llvm::append_range(extents.ofColumn, limits);
      const auto isEndOfBlock = [&](int axis) {
        const Term id = guard + model_.blockDim[axis] - 1;
        return id == model_.threadIdx[axis] || id == pair_.threadIdx[axis];
      };
      extents.hasOwnGuard |= !limits.empty() && llvm::none_of(llvm::seq(3), isEndOfBlock);
      extents.isRoundedUp |= llvm::any_of(Polynomial(guard).monomials(), [&](const Monomial& m) {
        return m.coefficient < 0 && m.term.is(Op::Div) && !m.term.has(kVarying) &&
               Polynomial(m.term[0]).constant() > 0 && mentionsAny(m.term[0], sizes);
      });
    } else if (boundsRow) {
      llvm::append_range(extents.ofRow, sizesOf(guard));
      llvm::append_range(extents.ofRow, sizesBehindShapes(guard));
    }
  }
  return extents;
}

/// As by `step < window`, or by `step = min(window, 4)`.
bool Layout::isLimitedByFact(llvm::ArrayRef<Term> sizes, llvm::ArrayRef<Term> columnExtents) const {
  return llvm::any_of(model_.facts, [&](Term fact) {
    if (!mentionsAny(fact, sizes) || !mentionsAny(fact, columnExtents)) return false;
    if (fact.is(Op::IsZero))
      return llvm::any_of(fact[0]->operands, [](Term part) { return part.is(Op::Ite); });
    return fact.is(Op::AtMostZero) && llvm::any_of(sizes, [&](Term size) {
             return Polynomial(fact[0]).coefficientOf(size) > 0;
           });
  });
}

/// Block ids in the column are 0 where nothing says how far they go.
Term Layout::inSmallestGrid(const StrideSplit& split, llvm::ArrayRef<Term> guards) const {
  Terms zero;
  for (int axis = 0; axis < 3; ++axis) {
    const Term id = model_.blockIdx[axis];
    const auto isLimit = [&](Term guard) {
      return contains(guard, id) && guard != id - model_.gridDim[axis] + 1;
    };
    if (!model_.gridDimSet[axis] && contains(split.below, id) && llvm::none_of(guards, isLimit))
      zero.append({eq(id, 0), eq(pair_.blockIdx[axis], 0)});
  }
  return allOf(*model_.pool, zero);
}

Term Layout::doubtAbout(const StrideSplit& split, const Access& first, const Access& second,
                        llvm::ArrayRef<Term> guards) {
  const Term stride = split.stride;
  const auto roundsStride = [&](Term t) {
    return (t.is(Op::Div) || t.is(Op::Mod)) && contains(t[0], stride) && t.has(kVarying);
  };
  if (!isStride(stride) || !(split.above.has(kVarying) || separatesPlanes(stride, first.object)) ||
      hasPart(split.below, kVarying, roundsStride) || shortensStride(stride, first.offset) ||
      hasOtherStride(stride, first.offset, second.offset) ||
      hasOtherStride(stride, second.offset, first.offset)) {
    return {};
  }
  const Terms sizes = sizesOf(stride);
  const Extents extents = extentsOf(split, sizes, guards);
  // A guard with an extent of its own keeps the column in a part of what the grid covers.
  const bool isColumnGuarded = extents.hasOwnGuard && !sharesAny(extents.ofColumn, extents.ofRow);
  const bool gridCoversRow = sharesAny(extents.ofColumnGrid, sizes);
  Term doubt = model_.pool->boolean(false);
  for (const std::int64_t value : valuesShownFor(model_, stride))
    doubt = doubt || eq(stride, value);
  if (!doubt.isFalse()) doubt = doubt && hasShownValue(model_, stride);

  if (extents.tiedByCode || (gridCoversRow && !isColumnGuarded) ||
      isLimitedByFact(sizes, extents.ofColumn)) {
    // Callers may pass only whole tiles, unless the code itself provides for a part of one.
    const Term round = isRound(split);
    const bool isRagged = gridCoversRow || extents.isRoundedUp || !isAllowed(round);
    const std::int64_t group = extents.tiedByCode ? groupIn(split.below) : 1;
    const Term isMeant = isRagged ? ge(stride, 2) && eq(mod(stride, group), 0) : round;
    return (doubt || isMeant) && inSmallestGrid(split, guards);
  }
  const bool spansLaunchedGrid =
      llvm::any_of(llvm::zip(model_.blockIdx, model_.gridDimSet), [&](const auto& axis) {
        const auto [id, isSet] = axis;
        return isSet && id.is(Role::BlockIdx) && contains(split.below, id);
      });
  const auto isFollowed = [](Term size) {
    return !size->symbol->isDerived && !size.has(kApproximate);
  };
  if (llvm::any_of(extents.ofColumn, isFollowed) || !extents.ofColumnGrid.empty() ||
      spansLaunchedGrid) {
    const bool hasOneColumn = llvm::none_of(Polynomial(split.below).monomials(), hasOwnStride);
    const auto sizesGrid = [&](Term dim) {
      return llvm::is_contained(sizesBehindShapes(dim), stride);
    };
    // The capacity of a padded buffer is a size that bounds no index.
    const bool isOtherExtent =
        sharesAny(sizes, extents.ofRow) ||
        (!extents.ofColumn.empty() && stride.is(Role::Parameter) && isFollowed(stride) &&
         ((split.isNested &&
           (isExtentOfAnIndex(stride) ||
            (!stride->symbol->isIndirect && llvm::any_of(model_.gridDim, sizesGrid)))) ||
          (hasOneColumn && isExtentOfAnIndex(stride) &&
           (!isColumnGuarded || !boundsAColumn(stride, first.object)))));
    if (isOtherExtent) return {};
  }
  return doubt && inSmallestGrid(split, guards);
}

Term Layout::witnessSizes(const StrideSplit& split, const Access& store,
                          llvm::ArrayRef<Term> guards) const {
  const Term stride = split.stride;
  // What is unpacked from groups, by their number and the place within them, comes in whole ones.
  const Polynomial ids(split.below);
  for (const Cell& cell : store.value) {
    for (const Term place : collect(cell.term, kThread, [](Term t) { return t.is(Op::Mod); })) {
      const std::int64_t pack = ids.coefficientOf(place[0]);
      if (pack > 1 && place[1].is(Op::Constant) && place[1]->value < kWarpSize &&
          contains(cell.term, div(place[0], place[1])))
        return eq(mod(stride, pack * place[1]->value), 0);
    }
  }
  if (!stride.is(Role::Parameter) || !stride->symbol->isIndirect) return model_.pool->boolean(true);
  const auto isFactor = [&](Term t) {
    return t.is(Op::Product) && llvm::is_contained(t->operands, stride) &&
           llvm::all_of(t->operands, isUniformInput);
  };
  for (const Term guard : guards) {
    if (!mentionsAny(guard, variablesOf(split.below))) continue;
    for (const Term dim : collect(guard, Role::Shape)) {
      const Term formula = definitionOf(model_, dim);
      if (formula.exists() && hasPart(formula, kParameter, isFactor)) return isRound(split);
    }
  }
  std::int64_t pack = 0;
  std::int64_t threads = 1;
  const Polynomial column(split.below);
  for (const auto [part, coefficient] : column.monomials()) {
    if (part.is(Role::ThreadIdx)) pack = std::gcd(pack, coefficient);
    if (part.is(Op::Mod) && part[1].is(Op::Constant)) threads = std::max(threads, part[1]->value);
  }
  return eq(mod(stride, pack > 1 ? pack * threads : 1), 0);
}

Term Layout::marginsFit(const StrideSplit& split, int object, llvm::ArrayRef<Term> guards) {
  if (model_.launch || !boundsAColumn(split.stride, object)) return model_.pool->boolean(true);
  const Terms sizes = sizesOf(split.stride);
  const Extents extents = extentsOf(split, sizes, guards);
  llvm::SmallSetVector<Term, 4> margins;
  margins.insert_range(sizesOf(split.below));
  margins.insert_range(extents.ofColumn);
  Term total = model_.pool->constant(0);
  for (const Term margin : margins) {
    const auto isWhole = [&](Term other) { return other != margin && contains(other, margin); };
    if (!mentionsAny(margin, sizes) && !llvm::is_contained(extents.ofRow, margin) &&
        llvm::none_of(margins, isWhole))
      total = total + margin;
  }
  return le(total, split.stride);
}

Term leavesRow(const StrideSplit& split) {
  const Term difference = split.above * split.stride + split.below;
  return !eq(split.above, 0) && ge(difference, split.window.low) &&
         le(difference, split.window.high);
}

}  // namespace crl
