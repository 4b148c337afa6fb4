#include "analysis/assumptions/attribution.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include "model/arithmetic.h"
#include "model/polynomial.h"
#include "model/rewrite.h"

namespace crl {
namespace {

/// As in `blockIdx.x * blockDim.x + threadIdx.x`, which parts the threads of blocks of any size.
bool stepsByWholeBlocks(const Access& access, Term id, Term dim) {
  const Polynomial parts(access.offset);
  const std::int64_t unit = parts.coefficientOf(id);
  const Term rest =
      parts.part([&](const Monomial& m) { return m.term.has(kVarying) && m.term != id; });
  return access.selectors.empty() && unit >= access.width && !contains(rest, id) &&
         splitBy(rest, dim * unit).remainder.equals(0);
}

}  // namespace

Attribution::Attribution(KernelModel& model)
    : model_(model), mayConflict_(model.objects.size()), assumptions_(model.objects.size()) {
  const std::size_t count = model.objects.size();
  llvm::DenseSet<std::pair<Term, int>> seen;
  const auto noteUses = [&](Term term, int object) {
    walk(term, [&](Term part) {
      if (!part.has(kThread | kParameter | kData) || !seen.insert({part, object}).second)
        return false;
      if (!part.is(Op::Apply)) return true;
      llvm::SmallBitVector& users = users_.try_emplace(part, count).first->second;
      object < 0 ? users.set() : users.set(object);
      return true;
    });
  };
  std::vector<const Access*> firsts(count);
  llvm::SmallBitVector hasSeveralOffsets(count);
  for (const Access& access : model.accesses) {
    for (const Term term :
         llvm::concat<const Term>(std::array{access.offset, access.guard}, access.selectors))
      noteUses(term, access.object);
    if (!access.isAtomic() || access.scope < Scope::Device) mayConflict_.set(access.object);
    const Access*& first = firsts[access.object];
    if (first == nullptr) first = &access;
    if (first->offset != access.offset || first->width != access.width)
      hasSeveralOffsets.set(access.object);
  }
  for (const Sync& sync : model.syncs) {
    if (sync.kind != SyncKind::Exit) noteUses(sync.guard, -1);
  }
  for (int axis = 0; axis < 3; ++axis) {
    llvm::SmallBitVector& objects = dependOnBlockExtent_[axis];
    objects = usersOf(model.threadIdx[axis]) | usersOf(model.blockDim[axis]);
    for (const auto [object, first] : llvm::enumerate(firsts)) {
      if (first != nullptr && !hasSeveralOffsets[object] &&
          stepsByWholeBlocks(*first, model.threadIdx[axis], model.blockDim[axis]))
        objects.reset(object);
    }
  }
}

llvm::SmallBitVector Attribution::usersOf(Term subject) const {
  llvm::SmallBitVector objects(assumptions_.size());
  for (const Term symbol : outerSymbolsOf(subject)) objects |= users_.lookup(symbol);
  return objects;
}

void Attribution::add(Assumption name, const llvm::SmallBitVector& objects) {
  for (const int object : objects.set_bits()) {
    if (mayConflict_[object]) assumptions_[object].insert(name);
  }
}

void Attribution::note(Assumption name, Term subject) { add(name, usersOf(subject)); }

void Attribution::noteBlockExtent(Assumption name, int axis) {
  add(name, dependOnBlockExtent_[axis]);
}

void Attribution::noteUnusedDimension(bool ofGrid) {
  llvm::SmallBitVector objects(assumptions_.size());
  for (const auto [index, object] : llvm::enumerate(model_.objects))
    objects[index] = !ofGrid || object.space == Space::Global;
  add(Assumption::UnusedDimension, objects);
}

void Attribution::inherit(Term standIn, Term value) {
  llvm::SmallBitVector objects = usersOf(value);
  users_[standIn] = std::move(objects);
}

void Attribution::finish() {
  for (const Access& access : model_.accesses) {
    const Assumptions& names = assumptions_[access.object];
    if (access.writes) model_.sites[access.site].assumptions.insert(names.begin(), names.end());
  }
}

}  // namespace crl
