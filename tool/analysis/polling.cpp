#include "analysis/polling.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>

#include "analysis/assumptions/rewrite_model.h"
#include "analysis/ordering/timeline.h"
#include "model/arithmetic.h"
#include "model/polynomial.h"

namespace crl {
namespace {

bool dependsOn(Term condition, const Access& read) {
  const Symbol* symbol = read.result.is(Op::Apply) ? read.result->symbol : nullptr;
  return symbol != nullptr &&
         hasPart(condition, kWritten, [&](Term t) { return t->symbol == symbol; });
}

/// As in `i < *size`, which counts up to the value and does not wait for it.
bool isBoundOf(const Loop& loop, const Access& read) {
  const auto comparesCounter = [&](Term test) {
    if (test.is(Op::And) || test.is(Op::Or) || !test.isCondition() || !dependsOn(test, read))
      return false;
    const Polynomial sides(test[0]);
    return llvm::any_of(sides.monomials(), [&](const Monomial& monomial) {
      return contains(monomial.term, loop.counter) && !dependsOn(monomial.term, read);
    });
  };
  return hasPart(loop.continues, kWritten, comparesCounter);
}

/// As in `while (table[h] != 0) ++h`, where each trip looks at another word.
bool searches(const Loop& loop, const Access& read) {
  return contains(read.offset, loop.counter) && !read.offset.has(kApproximate);
}

/// A loop does nothing but wait on `read`, or its result decides whether a fence is made.
bool isPolled(const Access& read, const KernelModel& model) {
  const auto endsLoop = [&](const Sync& sync) {
    return sync.kind == SyncKind::Spin && sync.position > read.position &&
           dependsOn(sync.condition, read);
  };
  const auto sharesLoop = [&](const Sync& sync) {
    return sync.kind == SyncKind::Barrier && llvm::is_contained(sync.loops, read.loops.back());
  };
  const auto retries = [&](const Access& store) {
    return store.writes && store.isVolatile && store.object == read.object &&
           store.loops == read.loops;
  };
  const auto fencesIt = [&](const Sync& sync) {
    return sync.kind == SyncKind::Fence && dependsOn(sync.guard, read);
  };
  const auto spin = llvm::find_if(model.syncs, endsLoop);
  // A loop inside one call or one `asm` statement is no loop of the model.
  if (spin != model.syncs.end() && spin->site == read.site) return true;
  const bool isInSpin = spin != model.syncs.end() && read.loops.size() > spin->loops.size();
  const Loop* loop = isInSpin ? &model.loops[read.loops.back()] : nullptr;
  return (isInSpin && !isBoundOf(*loop, read) && !searches(*loop, read) &&
          llvm::none_of(model.syncs, sharesLoop) && llvm::none_of(model.accesses, retries)) ||
         llvm::any_of(model.syncs, fencesIt);
}

/// Whether two accesses are to one word, or to one array of words that ids or counters select from.
bool isSameFlag(const Access& a, const Access& b) {
  const auto base = [](Term offset) {
    return Polynomial(offset).part([](const Monomial& m) { return !m.term.has(kVarying | kData); });
  };
  return a.width == b.width && mayOverlap(a, b) && base(a.offset) == base(b.offset);
}

/// Gives each run of a promoted load a result of its own, as an atomic has.
class Results {
 public:
  explicit Results(const KernelModel& model) : pair_(model, Pairing::OneBlock), timeline_(pair_) {}

  Term add(const Access& access) {
    const Term old = access.result;
    const Symbol* symbol = timeline_.pool.declare({Role::AtomicResult, "the result of an atomic",
                                                   access.reads ? old->range : Interval(),
                                                   access.object, access.width});
    if (access.reads) loads_[old->symbol] = {&access, symbol};
    return resultOf(timeline_.own(access), symbol);
  }

  Term operator()(Term term) {
    if (!term.has(kWritten)) return term;
    if (const Term known = rewritten_.lookup(term); known.exists()) return known;
    const Terms operands = llvm::map_to_vector<8>(term->operands, std::ref(*this));
    const auto [load, symbol] = loads_.lookup(term->symbol);
    if (load == nullptr) return rewritten_[term] = rebuild(timeline_.pool, term, operands);
    // A load names its iteration but not its thread, which is the leader if only that one polls.
    Moment run = timeline_.own(*load);
    run.counters = Terms(llvm::ArrayRef(operands).take_back(load->loops.size()));
    const auto picksOne = [](Term test) { return !test.has(kThread) || test.is(Op::IsZero); };
    if (llvm::all_of(conjunctsOf(load->guard), picksOne)) run = timeline_.withLeaders({run}).back();
    return rewritten_[term] = resultOf(run, symbol, operands[0]);
  }

 private:
  Term resultOf(const Moment& run, const Symbol* symbol, Term offset = {}) const {
    const Access& access = run.access();
    const Term operand = access.writes ? pack(timeline_.pool, access.value, access.width)
                                       : timeline_.pool.constant(0);
    Terms arguments{offset.exists() ? offset : access.offset, operand, operand};
    llvm::append_range(arguments, llvm::concat<const Term>(run.thread, run.block, run.counters));
    return timeline_.pool.apply(symbol, arguments);
  }

  ThreadPair pair_;
  Timeline timeline_;
  llvm::DenseMap<const Symbol*, std::pair<const Access*, const Symbol*>> loads_;
  llvm::DenseMap<Term, Term> rewritten_;
};

}  // namespace

void promotePolledFlags(KernelModel& model) {
  if (llvm::none_of(model.accesses, [](const Access& access) { return access.isVolatile; })) return;
  std::vector<const Access*> polls;
  for (const Access& read : model.accesses) {
    if (read.reads && (read.isVolatile || read.isAtomic()) && isPolled(read, model))
      polls.push_back(&read);
  }
  if (polls.empty()) return;
  Results results(model);
  std::vector<std::pair<Access*, Term>> promoted;
  for (Access& access : model.accesses) {
    const auto isOnFlag = [&](const Access* poll) { return isSameFlag(*poll, access); };
    if (!access.isVolatile || access.isAtomic() || access.shape != Shape::Scalar ||
        llvm::none_of(polls, isOnFlag) || (access.reads && !access.result.is(Role::Memory))) {
      continue;
    }
    promoted.emplace_back(&access, results.add(access));
  }
  for (const auto& [access, result] : promoted) {
    access->atomic = access->writes ? AtomicOp::Store : AtomicOp::Load;
    access->scope = Scope::System;
    access->result = result;
  }
  rewriteModel(model, results);
}

}  // namespace crl
