#include "analysis/races/value_flow.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include "analysis/query/evidence.h"
#include "model/arithmetic.h"
#include "model/rewrite.h"

namespace crl {
namespace {

/// Under a larger condition, a read counts as always used.
constexpr unsigned kLargestCondition = 200;

class ValueFlow {
 public:
  ValueFlow(const KernelModel& model, const Access& read)
      : model_(model), pool_(*model.pool), read_(read) {
    for (const Access& access : model.accesses) {
      if (access.object == read.object && access.result.exists()) results_.insert(access.result);
    }
  }

  Term run() {
    for (const Access& access : model_.accesses) {
      if (!access.writes && !access.isAtomic() && !access.isAsync()) continue;
      Terms inputs = access.selectors;
      inputs.append({access.offset, access.result});
      for (const Cell& cell : access.value) inputs.push_back(cell.term);
      addEffect(access, inputs);
    }
    for (const Sync& sync : model_.syncs) {
      addEffect(sync, {sync.condition, sync.expected, sync.barrier.offset});
      if (sync.kind == SyncKind::Opaque && mayFollow(sync)) uses_.push_back(widened(sync.guard));
    }
    const Term used = anyOf(pool_, uses_);
    // A value that seems to go nowhere may be a functor's result, or an argument of a launch.
    const bool isLost = used.isFalse() || reachesGroup_;
    return isLost || used->size > kLargestCondition ? pool_.boolean(true) : used;
  }

 private:
  bool mayFollow(const Event& event) const {
    return event.position > read_.position || commonDepth(event, read_) > 0;
  }

  void addEffect(const Event& effect, Terms inputs) {
    if (!mayFollow(effect)) return;
    inputs.push_back(effect.guard);
    for (const Term input : inputs) {
      const Term depends = input.exists() ? dependsIf(input) : pool_.boolean(false);
      if (!depends.isFalse()) uses_.push_back(depends && widened(effect.guard));
    }
  }

  /// What `condition` implies whatever the data and the iteration.
  static Term widened(Term condition) {
    return !exactPart(!condition,
                      [](Term part) { return part.has(kData | kApproximate | kCounter | kBound); });
  }

  /// A loop hands a load on with another counter in its term.
  bool mayBeResult(Term load) const {
    const Term result = read_.result;
    if (load->symbol->index != read_.object) return false;
    if (load == result) return true;
    const bool moves = result[0].has(kCounter);
    if (results_.contains(load)) return moves && load->symbol == result->symbol;
    return moves || load[0] == result[0] || !(load[0] - result[0]).is(Op::Constant);
  }

  /// The term of such a value does not show what it was made of.
  bool hidesOperands(Term value) {
    if (value.is(Role::Unknown)) return true;
    if (!value.is(Role::Operation) || !value->symbol->isReason ||
        (value->symbol->traits & kData) == 0)
      return false;
    reachesGroup_ |= !llvm::is_contained(value->operands, model_.threadIdx[0]);
    return true;
  }

  Term dependsIf(Term term) {
    if (!term.has(kData | kApproximate)) return pool_.boolean(false);
    if (const Term known = depends_.lookup(term); known.exists()) return known;
    Term depends = pool_.boolean(true);
    if (term.is(Op::Ite)) {
      depends = dependsIf(term[0]) || under(term[0], dependsIf(term[1])) ||
                under(!term[0], dependsIf(term[2]));
    } else if (!(term.is(Role::Memory) && mayBeResult(term)) && !hidesOperands(term)) {
      Terms parts;
      for (const Term operand : term->operands) parts.push_back(dependsIf(operand));
      depends = anyOf(pool_, parts);
      // A test makes no difference where the others have settled the outcome.
      if (term.is(Op::And)) depends = under(term, depends);
      if (term.is(Op::Or)) depends = under(!term, depends);
    }
    return depends_[term] = depends->size > kLargestCondition ? pool_.boolean(true) : depends;
  }

  static Term under(Term condition, Term depends) {
    return depends.isFalse() ? depends : widened(condition) && depends;
  }

  const KernelModel& model_;
  TermPool& pool_;
  const Access& read_;
  llvm::DenseSet<Term> results_;  ///< Of all reads of that object.
  llvm::DenseMap<Term, Term> depends_;
  Terms uses_;
  bool reachesGroup_ = false;  ///< It may go into a value that any thread of a group can use.
};

}  // namespace

Term whereResultMatters(const KernelModel& model, const Access& read) {
  // The value of the thread's own store has been folded into the terms that use it.
  const bool isTraceable = read.result.exists() && read.result.is(Role::Memory) &&
                           read.result->symbol->index == read.object && !read.isAsync();
  return isTraceable ? ValueFlow(model, read).run() : model.pool->boolean(true);
}

}  // namespace crl
