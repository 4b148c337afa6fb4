#include "analysis/relations.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

#include "analysis/assumptions/inputs.h"
#include "model/arithmetic.h"
#include "model/polynomial.h"
#include "model/rewrite.h"

namespace crl {
namespace {

/// Each one is tried with a query of its own.
constexpr std::size_t kMostRelations = 5;

/// An argument that the launch leaves open, with its value in the witness.
struct Size {
  const NamedTerm* argument;
  std::int64_t value;
  bool isStride;  ///< It multiplies an index, or parts the two accesses.
};

bool shareInput(Term a, Term b) {
  return llvm::any_of(outerSymbolsOf(a), [&](Term input) { return contains(b, input); });
}

/// The constants by which the host divides `size` when it rounds up, or the kernel in `code`.
std::set<std::int64_t> tilesOf(Term size, const KernelModel& model, Term code) {
  std::set<std::int64_t> tiles;
  const auto inputs = Polynomial(size);
  for (const Term quotient : collect(model.premises() && code, kParameter, [&](Term part) {
         return part.is(Op::Div) && part[1].is(Op::Constant) && !part.has(kVarying) &&
                shareInput(part[0], size);
       })) {
    // An argument that holds whole elements stands as a multiple of their number.
    tiles.insert(quotient[1]->value * std::max<std::int64_t>(inputs.content(), 1));
    tiles.insert(quotient[1]->value);
  }
  return tiles;
}

/// A kernel may read an id along which its callers never launch it.
void addFlatAxes(const Witness& witness, const KernelModel& model,
                 std::vector<Relation>& relations) {
  for (const int axis : {1, 2}) {
    // A launcher may only pass on the shape that it is given.
    const auto isOpen = [&](Term dim) {
      return dim.isVariable() && !definitionOf(model, dim).exists();
    };
    const std::string isOne = std::string(".") + "xyz"[axis] + " == 1";
    if (isOpen(model.gridDim[axis]) && witness.first.block[axis] != witness.second.block[axis])
      relations.push_back({eq(model.gridDim[axis], 1), "gridDim" + isOne});
    if (isOpen(model.blockDim[axis]) && witness.first.thread[axis] != witness.second.thread[axis])
      relations.push_back({eq(model.blockDim[axis], 1), "blockDim" + isOne});
  }
}

}  // namespace

std::vector<Relation> relationsAgainst(const Conflict& conflict, const KernelModel& model) {
  const Access* store = conflict.store;
  const Term code =
      store != nullptr ? store->guard && conflict.other->guard : conflict.barrier->guard;
  std::vector<Size> sizes;
  for (const NamedValue& given : conflict.witness.arguments) {
    const auto argument =
        llvm::find_if(model.arguments, [&](auto& a) { return a.name == given.name; });
    if (argument == model.arguments.end() || argument->term.is(Op::Constant) || given.name.empty())
      continue;
    sizes.push_back({&*argument, given.value,
                     store == nullptr || shareInput(argument->term, store->offset) ||
                         shareInput(argument->term, conflict.other->offset)});
  }
  std::vector<Relation> relations;
  Relation allWhole{model.pool->boolean(true), ""};
  for (const Size& size : sizes) {
    const auto& [name, term] = *size.argument;
    Relation whole;
    for (const std::int64_t tile : tilesOf(term, model, code)) {
      whole = {eq(mod(term, tile), 0), name + " % " + std::to_string(tile) + " == 0"};
      if (size.isStride && size.value % tile != 0) relations.push_back(whole);
    }
    if (whole.text.empty()) continue;
    allWhole = {allWhole.condition && whole.condition,
                allWhole.text + (allWhole.text.empty() ? "" : " && ") + whole.text};
  }
  if (allWhole.text.find('&') != std::string::npos) relations.push_back(allWhole);
  for (const Size& stride : store != nullptr ? sizes : std::vector<Size>()) {
    for (const Size& extent : sizes) {
      if (!stride.isStride || &stride == &extent) continue;
      const auto& [name, term] = *stride.argument;
      const NamedTerm& other = *extent.argument;
      if (stride.value < extent.value)
        relations.push_back({le(other.term, term), name + " >= " + other.name});
      // Only sizes that stand in each other's place in the two accesses are meant to be compared.
      const auto isInBoth = [&](Term size) {
        return shareInput(size, store->offset) && shareInput(size, conflict.other->offset);
      };
      if (extent.isStride && &stride < &extent && !(isInBoth(term) && isInBoth(other.term)))
        relations.push_back(stride.value == extent.value
                                ? Relation{ne(other.term, term), name + " != " + other.name}
                                : Relation{eq(other.term, term), name + " == " + other.name});
    }
  }
  addFlatAxes(conflict.witness, model, relations);
  if (relations.size() > kMostRelations) relations.resize(kMostRelations);
  return relations;
}

}  // namespace crl
