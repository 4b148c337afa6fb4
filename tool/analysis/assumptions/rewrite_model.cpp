#include "analysis/assumptions/rewrite_model.h"

#include <llvm/ADT/STLExtras.h>

#include "model/rewrite.h"

namespace crl {

void rewriteModel(KernelModel& model, llvm::function_ref<Term(Term)> rewrite) {
  const auto update = [&](Term& term) {
    if (term.exists()) term = rewrite(term);
  };
  for (Term& term : llvm::concat<Term>(model.threadIdx, model.blockIdx, model.blockDim,
                                       model.gridDim, model.facts, model.maskedSizes)) {
    update(term);
  }
  for (Assumed& assumption : model.assumed) update(assumption.condition);
  for (NamedTerm& argument : model.arguments) update(argument.term);
  for (auto& [offset, alignment] : model.alignedOffsets) update(offset);
  for (Loop& loop : model.loops) update(loop.continues);
  for (Access& access : model.accesses) {
    for (Term* term : {&access.guard, &access.offset, &access.inBounds, &access.result,
                       &access.isUsed, &access.barrier.offset})
      update(*term);
    llvm::for_each(access.selectors, update);
    for (Cell& cell : access.value) update(cell.term);
  }
  for (StatementStart& statement : model.statements) update(statement.guard);
  for (Sync& sync : model.syncs) {
    for (Term* term : {&sync.guard, &sync.condition, &sync.barrier.offset, &sync.expected})
      update(*term);
  }
}

namespace {

Term resolve(Term term, llvm::DenseMap<Term, Term>& resolved) {
  if (!term.has(kForwarded)) return term;
  if (const Term known = resolved.lookup(term); known.exists()) return known;
  Terms operands;
  for (const Term operand : term->operands) operands.push_back(resolve(operand, resolved));
  return resolved[term] =
             term.is(Role::Forwarded) ? operands[1] : rebuild(term.pool(), term, operands);
}

}  // namespace

void resolveForwardedLoads(KernelModel& model) {
  llvm::DenseMap<Term, Term> resolved;
  rewriteModel(model, [&](Term term) { return resolve(term, resolved); });
}

}  // namespace crl
