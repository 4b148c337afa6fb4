#include "engine/accidental_sharing.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include "model/polynomial.h"
#include "model/rewrite.h"

namespace crl {
namespace {

/// An update, taken apart into where it goes, what it brings and which threads make it.
class Update {
 public:
  Update(const Access& store, const KernelModel& model, bool addsVariable)
      : store_(store), model_(model), addsVariable_(addsVariable) {
    const Polynomial offset(store.offset);
    for (const Monomial& monomial : offset.monomials())
      llvm::append_range(index_, monomial.factors());
    llvm::append_range(index_, store.selectors);
    for (const Access& read : model.accesses) {
      if (!read.writes && read.object == store.object && read.offset == store.offset)
        oldValues_.insert(read.result);
    }
  }

  std::optional<AccidentalSharing> judge(const Witness& witness) const {
    const Terms threads = idsOf(model_.threadIdx);
    const Terms blocks =
        model_.objects[store_.object].space == Space::Global ? idsOf(model_.blockIdx) : Terms();
    const auto isOwnData = [](Term atom) { return atom.has(kData) && atom.has(kThread); };
    if (llvm::none_of(index_, isOwnData)) {
      for (const Term id : threads) {
        if (lacksLeader(id)) return missingLeader(id);
      }
    }
    for (const Term id : blocks) {
      if (repeatsWork(id)) return missingOffset(id);
    }
    if (store_.offset.has(kData)) {
      const bool bringsOwn = llvm::any_of(llvm::concat<const Term>(threads, blocks),
                                          [&](Term id) { return brings(id); });
      if ((!isCount() && !bringsOwn) || updatesMember())
        return AccidentalSharing{"the threads meet only if the table of indices has duplicates"};
    } else if (seemsOwn(witness, blocks)) {
      return AccidentalSharing{"the index seems meant to give each thread its own element"};
    }
    return std::nullopt;
  }

 private:
  /// Those along which the launch extends.
  static Terms idsOf(const Axes& axes) {
    Terms ids;
    llvm::copy_if(axes, std::back_inserter(ids),
                  [](Term id) { return id.isVariable() && id->range.high > 0; });
    return ids;
  }

  static std::string nameOf(Term id) { return id->symbol->name; }

  bool isInIndex(Term id) const { return llvm::is_contained(index_, id); }

  /// Whether the amount has such a part, leaving aside what is equal wherever threads meet.
  bool amountHas(llvm::function_ref<bool(Term)> wanted) const {
    bool found = false;
    for (const Cell& cell : store_.value) {
      walk(cell.term, [&](Term part) {
        if (found || oldValues_.contains(part) || (part.has(kVarying) && isInIndex(part)))
          return false;
        found = wanted(part);
        return true;
      });
    }
    return found;
  }

  bool brings(Term id) const {
    return amountHas([&](Term part) { return part == id; });
  }

  bool readsData() const {
    return amountHas([](Term part) { return part.is(Role::Memory); });
  }

  /// Whether each thread takes one entry of a table, and reads that element's data as well. Such a
  /// table lists members, where one of keys only says where to add.
  bool updatesMember() const {
    return llvm::any_of(index_, [&](Term entry) {
      return entry.is(Role::Memory) && !entry.has(kCounter) && amountHas([&](Term part) {
               return part.is(Role::Memory) && contains(part[0], entry);
             });
    });
  }

  /// The amount is a literal.
  bool isCount() const {
    return !addsVariable_ &&
           !amountHas([](Term part) { return part.is(Op::Apply) && !part.is(Role::Operation); });
  }

  /// Whether the guard picks among the values of an id, by an equation or by their data.
  bool picks(Term id) const {
    return llvm::any_of(conjunctsOf(store_.guard), [&](Term literal) {
      const bool isFirst = literal == le(id, 0);
      return contains(literal, id) && (isFirst || literal.is(Op::IsZero) || literal.has(kData));
    });
  }

  bool follows(SyncKind kind) const {
    return llvm::any_of(model_.syncs, [&](const Sync& sync) {
      return sync.kind == kind && sync.position < store_.position;
    });
  }

  bool lacksLeader(Term id) const {
    if (isInIndex(id) || picks(id)) return false;
    // What threads have summed up between them is whole in one of them, or equal in all.
    const auto isFromOthers = [](Term part) {
      return part.is(Op::Apply) && part->symbol->isReason;
    };
    // One lane's value, as a factor for the others' own, is no sum.
    const auto isBroadcast = [](Term part) {
      return part.is(Role::Operation) && part->symbol->name == "lane";
    };
    const bool isReduced = id == model_.threadIdx[0] && follows(SyncKind::Exchange) &&
                           amountHas(isFromOthers) && !amountHas(isBroadcast);
    if (!isCount()) return isReduced || !brings(id);
    const bool isOfWholeBlock = store_.offset.has(kBlock) || follows(SyncKind::Barrier);
    return isOfWholeBlock && !store_.offset.has(kThread) && !store_.guard.has(kThread);
  }

  /// Whether the blocks along an axis all do the same, on elements that their threads choose.
  bool repeatsWork(Term id) const {
    if (contains(store_.offset, id) || contains(store_.guard, id) || brings(id)) return false;
    return store_.offset.has(kThread) || readsData() || (store_.guard.has(kData) && isCount());
  }

  /// Whether the index has a plain term for each id in which the two threads differ, or would have
  /// with the block's offset.
  bool seemsOwn(const Witness& witness, const Terms& blocks) const {
    if (llvm::none_of(model_.threadIdx, [&](Term id) { return isInIndex(id); })) return false;
    const bool mergesBlocks = amountHas([&](Term part) {
      return part.is(Role::Memory) && model_.objects[part->symbol->index].space == Space::Shared;
    });
    if (!blocks.empty() && !store_.offset.has(kBlock))
      return !mergesBlocks && !store_.guard.has(kData);
    for (int axis = 0; axis < 3; ++axis) {
      if ((witness.first.thread[axis] != witness.second.thread[axis] &&
           !isInIndex(model_.threadIdx[axis])) ||
          (witness.first.block[axis] != witness.second.block[axis] &&
           !isInIndex(model_.blockIdx[axis]))) {
        return false;
      }
    }
    return true;
  }

  static AccidentalSharing missingLeader(Term id) {
    return {
        "an atomic would apply one amount once for each thread",
        "the threads that meet here bring one amount between them: let one of them apply it, as "
        "with 'if (" +
            nameOf(id) + " == 0)'"};
  }

  static AccidentalSharing missingOffset(Term id) {
    return {"each block would still repeat the work of the first",
            "the blocks all work on the same elements: add the block's offset, from " + nameOf(id) +
                ", to the index, or launch one block"};
  }

  const Access& store_;
  const KernelModel& model_;
  bool addsVariable_;
  Terms index_;  ///< The atoms of the address.
  llvm::DenseSet<Term> oldValues_;
};

}  // namespace

std::optional<AccidentalSharing> findAccidentalSharing(const Conflict& conflict,
                                                       const KernelModel& model,
                                                       bool addsVariable) {
  return Update(*conflict.store, model, addsVariable).judge(conflict.witness);
}

}  // namespace crl
