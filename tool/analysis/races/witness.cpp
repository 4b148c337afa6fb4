#include "analysis/races/witness.h"

#include <llvm/ADT/STLExtras.h>

#include "model/arithmetic.h"

namespace crl {
namespace {

std::string elementAt(const Object& object, std::int64_t offset) {
  if (object.elementSize == 0) return object.name;
  std::int64_t index = floorDivide(offset, object.elementSize);
  std::string inner;
  for (const std::int64_t extent : llvm::reverse(object.inner)) {
    inner.insert(0,
                 "[" + std::to_string(floorModulo(index, std::max<std::int64_t>(extent, 1))) + "]");
    index = floorDivide(index, std::max<std::int64_t>(extent, 1));
  }
  return object.name + "[" + std::to_string(index) + "]" + inner;
}

}  // namespace

void addWitness(Conflict& conflict, const Query& query, ThreadPair& pair, Substitution& ofSecond,
                Solver& solver) {
  const KernelModel& model = pair.model;
  Query chosen = query;
  conflict.distance = Distance::OtherBlock;
  if (pair.pairing == Pairing::OneThread) {
    conflict.distance = Distance::SameThread;
  } else if (pair.inOneBlock) {
    // Threads of two warps make the better witness: nobody expects them to run in step.
    const Query apart{query.core && !pair.inOneGroup(kWarpSize), query.rest};
    const Outcome outcome = solver.solve(apart);
    if (outcome == Outcome::Possible) chosen = apart;
    conflict.distance = outcome == Outcome::Impossible ? Distance::SameWarp : Distance::SameBlock;
  }
  const Term whole = chosen.core && chosen.rest;
  Query positive = chosen;
  for (const Term size : collect(whole, Role::Parameter))
    positive.rest = positive.rest && ge(size, 1);
  if (solver.solve(positive) == Outcome::Possible) chosen = positive;
  Terms objectives;
  const auto sumOf = [](const Axes& axes) { return axes[0] + axes[1] + axes[2]; };
  objectives.append({sumOf(model.blockIdx) + sumOf(pair.blockIdx),
                     sumOf(model.threadIdx) + sumOf(pair.threadIdx),
                     sumOf(model.gridDim) + sumOf(model.blockDim)});
  Term inputs = model.pool->constant(0);
  for (const Term atom :
       collect(whole, 0, [](Term t) { return t.is(Role::Parameter) || t.is(Role::Counter); })) {
    if (atom->range.low >= 0) inputs = inputs + atom;
  }
  objectives.push_back(inputs);
  if (conflict.store != nullptr)
    objectives.push_back(div(conflict.store->offset, conflict.store->width));
  objectives.push_back(sumOf(model.threadIdx));
  Valuation values = solver.smallestSolution(chosen, objectives);

  const auto valueOf = [&](Term term) { return values.exactly(term).value_or(0); };
  const auto valuesOf = [&](const Axes& axes) {
    return Dim3{valueOf(axes[0]), valueOf(axes[1]), valueOf(axes[2])};
  };
  Witness& witness = conflict.witness;
  witness.first = {valuesOf(model.threadIdx), valuesOf(model.blockIdx), "waits at the barrier"};
  witness.second = {valuesOf(pair.threadIdx), valuesOf(pair.blockIdx), "skips it"};
  witness.blockDim = valuesOf(model.blockDim);
  witness.gridDim = valuesOf(model.gridDim);
  for (const NamedTerm& argument : model.arguments) {
    const auto matters = [&](Term t) { return t.is(Op::Apply) && contains(whole, t); };
    if (argument.term.is(Op::Constant) || hasPart(argument.term, 0, matters)) {
      witness.arguments.push_back({argument.name, valueOf(argument.term)});
    }
  }
  if (conflict.store != nullptr) {
    const std::int64_t offset =
        std::max(valueOf(conflict.store->offset), valueOf(ofSecond(conflict.other->offset)));
    witness.element = elementAt(model.objects[conflict.store->object], offset);
  }
}

}  // namespace crl
