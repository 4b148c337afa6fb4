#include "analysis/assumptions/block_size.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/bit.h>

#include "analysis/query/bounds.h"
#include "model/arithmetic.h"
#include "model/polynomial.h"
#include "model/rewrite.h"

namespace crl {
namespace {

/// The part of `polynomial` that has the same symbolic factors as the monomial of `id`, without
/// them.
Term subscriptOf(Term polynomial, Term id) {
  const Polynomial parts(polynomial);
  for (const Monomial& monomial : parts.monomials()) {
    if (llvm::is_contained(monomial.factors(), id)) {
      const Term stride = splitBy(monomial.term, id).quotient;
      return stride.is(Op::Constant) ? polynomial : splitBy(polynomial, stride).quotient;
    }
  }
  return {};
}

/// Whether a guard, and not the block's size, is what keeps `id` small.
bool isBoundedByGuard(Term guard, Term id) {
  return llvm::any_of(conjunctsOf(guard), [&](Term literal) {
    const auto isOther = [&](Term t) { return t.is(Op::Apply) && t != id && t.has(kVarying); };
    const auto isOutsideRemainders = [&] {
      bool found = false;
      walk(literal, [&](Term part) { return !(found |= part == id) && !part.is(Op::Mod); });
      return found;
    };
    const auto grows = [&](const Monomial& m) {
      return m.coefficient > 0 && (m.term == id || (m.term.is(Op::Div) && m.term[0] == id));
    };
    return !hasPart(literal, kVarying, isOther) && isOutsideRemainders() &&
           (!literal.is(Op::AtMostZero) || llvm::any_of(Polynomial(literal[0]).monomials(), grows));
  });
}

void keepLeast(std::optional<std::int64_t>& least, std::int64_t value) {
  if (value > 1 && value <= kLargestBlock) least = std::min(least.value_or(value), value);
}

struct LeastStrides {
  std::optional<std::int64_t> ofBlocks;
  std::optional<std::int64_t> ofRows;
};

/// Strides in `index` that step over `id`, or over its warp's number.
void addStrides(Term index, Term id, LeastStrides& least) {
  for (const auto& [counted, threads] :
       {std::pair(id, std::int64_t{1}), std::pair(div(id, kWarpSize), kWarpSize)}) {
    const Term subscript = subscriptOf(index, counted);
    if (!subscript.exists()) continue;
    const Polynomial parts(subscript);
    const std::int64_t own = std::abs(parts.coefficientOf(counted));
    for (const Monomial& other : parts.monomials()) {
      const bool steps = other.term.is(Role::BlockIdx) || other.term.is(Role::Counter) ||
                         other.term.is(Role::ThreadIdx);
      const std::int64_t stride = std::abs(other.coefficient);
      if (own != 0 && steps && stride > own && stride % own == 0)
        keepLeast(other.term.is(Role::BlockIdx) ? least.ofBlocks : least.ofRows,
                  stride / own * threads);
    }
  }
}

/// Where each block has a record, only the members from the one that `id` subscripts on are its.
void addRoomInRecord(const Access& store, Term id, std::int64_t record, LeastStrides& least) {
  const Polynomial parts(store.offset);
  const std::int64_t own = parts.coefficientOf(id);
  const auto isRecord = [&](const Monomial& m) {
    return m.term.is(Role::BlockIdx) && m.coefficient == record;
  };
  if (own > 0 && parts.constant() > 0 && llvm::any_of(parts.monomials(), isRecord))
    keepLeast(least.ofBlocks, (record - parts.constant() % record) / own);
}

/// A loop that steps by `gridDim.x * 256` takes a block to have that many threads.
void addGridStrides(Term index, Term id, Term blocks, LeastStrides& least) {
  const Polynomial parts(index);
  const std::int64_t own = parts.coefficientOf(id);
  for (const Monomial& step : parts.monomials()) {
    const llvm::ArrayRef<Term> factors = step.factors();
    if (own > 0 && step.coefficient % own == 0 && factors.size() == 2 && factors[0] == blocks &&
        factors[1].is(Role::Counter)) {
      keepLeast(least.ofBlocks, step.coefficient / own);
    }
  }
}

/// `blockIdx.x * 1024 + threadIdx.x + k * blockDim.x`, for two values of `k`, shares a tile of 1024
/// among 512 threads.
void addTileShares(const KernelModel& model, int axis, LeastStrides& least) {
  const Term dim = model.blockDim[axis];
  llvm::MapVector<std::pair<int, std::int64_t>, std::int64_t> passes;  // By object and tile.
  for (const Access& store : model.accesses) {
    if (!store.writes || store.isAtomic() || !contains(store.offset, dim)) continue;
    const Polynomial parts(store.offset);
    const std::int64_t own = parts.coefficientOf(model.threadIdx[axis]);
    const std::int64_t tile = parts.coefficientOf(model.blockIdx[axis]);
    const Term pass = splitBy(store.offset, dim).quotient;
    if (own <= 0 || tile <= own || tile % own != 0 || pass.has(kBlock | kParameter | kData))
      continue;
    const Bounds bounds(store.guard);
    std::int64_t last = 1;
    while (last * kWarpSize * own < tile && !bounds.atMostZero(pass - last * own)) ++last;
    std::int64_t& most = passes[{store.object, tile / own}];
    most = std::max(most, last + 1);
  }
  for (const auto& [tile, count] : passes) {
    if (tile.second % (count * kWarpSize) == 0) keepLeast(least.ofBlocks, tile.second / count);
  }
}

/// In `2 * blockIdx.x * blockDim.x + threadIdx.x`, a block's share has room for further stores.
bool leavesRoom(Term offset, const KernelModel& model, int axis) {
  const Polynomial parts(offset);
  const Term start = model.blockIdx[axis] * model.blockDim[axis];
  const std::int64_t share = parts.coefficientOf(start);
  return share > std::abs(parts.coefficientOf(model.threadIdx[axis])) &&
         !contains(offset - start * share, model.blockDim[axis]);
}

}  // namespace

std::optional<std::int64_t> impliedBlockExtent(const KernelModel& model, int axis) {
  const Term id = model.threadIdx[axis];
  const Term dim = model.blockDim[axis];
  LeastStrides least;
  llvm::DenseMap<std::pair<int, Term>, std::int64_t> firstStores;
  for (const Access& access : model.accesses) {
    if (!access.writes || access.isAtomic()) continue;
    addGridStrides(access.offset, id, model.gridDim[axis], least);
    const bool readsSize = contains(access.offset, dim);
    if (isBoundedByGuard(access.guard, id) ||
        (readsSize && !leavesRoom(access.offset, model, axis)))
      continue;
    walk(access.offset, [&](Term part) {
      if (readsSize) return false;
      if (part.is(Op::Sum)) addStrides(part, id, least);
      // A table's entry stands for the thread that loads it.
      return part.has(kThread) &&
             (!part.is(Op::Apply) || (part.is(Role::Memory) && !model.blockDimSet[axis]));
    });
    if (!readsSize) addRoomInRecord(access, id, model.objects[access.object].elementSize, least);
    // Two stores a whole number of warps apart, as in s[t] and s[t + 256].
    const Polynomial parts(access.offset);
    const std::int64_t own = std::abs(parts.coefficientOf(id));
    const auto first =
        firstStores.try_emplace({access.object, access.offset - parts.constant()}, parts.constant())
            .first;
    const std::int64_t gap = std::abs(parts.constant() - first->second);
    if (own != 0 && gap % (own * kWarpSize) == 0) keepLeast(least.ofRows, gap / own);
  }
  addTileShares(model, axis, least);
  const auto [ofBlocks, ofRows] = least;
  if (!ofRows && !ofBlocks && axis == 0 && model.laneCount > 0) return model.laneCount;
  if (!ofRows || (ofBlocks && *ofBlocks <= *ofRows)) return ofBlocks;
  // A row of an odd length is padded, or has a tail that other code handles.
  const bool isOdd = *ofRows % kWarpSize != 0 && (!ofBlocks || *ofBlocks % *ofRows != 0);
  return isOdd ? llvm::bit_floor(static_cast<std::uint64_t>(*ofRows)) : *ofRows;
}

std::optional<std::int64_t> largestBlockExtent(const KernelModel& model, int axis) {
  const Term id = model.threadIdx[axis];
  std::optional<std::int64_t> least;
  for (const Access& access : model.accesses) {
    if (isBoundedByGuard(access.guard, id)) continue;
    for (const Term literal : conjunctsOf(access.inBounds)) {
      if (!literal.is(Op::AtMostZero)) continue;
      const Polynomial parts(literal[0]);
      if (parts.monomials().size() != 1 || parts.monomials()[0].coefficient != 1) continue;
      const Term atom = parts.monomials()[0].term;
      if (atom == id) keepLeast(least, 1 - parts.constant());
      if (atom.is(Op::Div) && atom[0] == id && atom[1].is(Op::Constant)) {
        keepLeast(least, (1 - parts.constant()) * atom[1]->value);
      }
    }
  }
  return least;
}

}  // namespace crl
