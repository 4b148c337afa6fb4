#include "analysis/races/feasibility.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

#include "analysis/assumptions/inputs.h"
#include "analysis/query/evidence.h"
#include "model/arithmetic.h"
#include "model/polynomial.h"
#include "model/rewrite.h"

namespace crl {
namespace {

/// The parts of `index` that satisfy `test`. What steers a load or an atomic is not looked at.
Terms sourcesOf(Term index, llvm::function_ref<bool(Term)> test) {
  Terms found;
  walk(index, [&](Term part) {
    if (part.is(Role::AtomicResult)) return false;
    if (!test(part)) return !part.is(Role::Memory);
    found.push_back(part);
    return false;
  });
  return found;
}

bool isFilled(Term part) { return part.is(Op::Apply) && (part->symbol->traits & kWritten) != 0; }

/// As `threadIdx.x & settings.laneMask` does. The host sets such a mask or shift once, to suit the
/// launch, so it is not data that could be anything.
bool splitsIdsBySetting(Term part) {
  const auto isSetting = [](Term t) { return t.has(kData) && !t.has(kVarying | kWritten); };
  const auto isOfIds = [](Term t) { return t.has(kThread) && !t.has(kData); };
  if (part.is(Op::Div)) return isOfIds(part[0]) && part[1].is(Op::Pow2) && isSetting(part[1]);
  return part.is(Op::BitAnd) && llvm::any_of(part->operands, isSetting) &&
         llvm::any_of(part->operands, isOfIds);
}

/// A function of arguments that no test in `guards` compares with anything.
bool isOpenSize(Term size, Term guards) {
  const auto isCompared = [&](Term input) {
    return llvm::any_of(conjunctsOf(guards), [&](Term test) {
      return test.is(Op::AtMostZero) && contains(test, input);
    });
  };
  return size.has(kParameter) && !size.has(kVarying | kData) &&
         llvm::none_of(outerSymbolsOf(size), isCompared);
}

/// As for the `channel` of `pixels[4 * x + channel]`, beside a store to another one of that pixel.
void addComponentLimits(const Access& store, const Access& other, Term guards, Terms& limits) {
  const Term gap = store.offset - other.offset;
  if (gap.has(kVarying)) return;
  const Polynomial parts(store.offset);
  std::int64_t record = 0;
  for (const auto [part, step] : parts.monomials()) {
    if (part.is(Role::ThreadIdx) && (record == 0 || step < record)) record = step;
  }
  for (const auto [part, step] : parts.monomials()) {
    if (step == store.width && record > 2 * step && !part.is(Op::Product) && contains(gap, part) &&
        isOpenSize(part, guards)) {
      limits.append({ge(part, 0), lt(part, record / step)});
    }
  }
}

/// As for `a[end + i] = a[list[i]]`, which appends copies of elements that lie before `end`.
void addAppendLimit(const Access& store, const Access& read, Substitution& ofSecond,
                    Terms& limits) {
  const Term end = Polynomial(store.offset - read.offset).part([](const Monomial& m) {
    return m.term.is(Role::Parameter) && m.coefficient > 0;
  });
  const Term source =
      Polynomial(read.offset).part([](const Monomial& m) { return m.term.has(kVarying); });
  if (!end.has(kParameter) || store.offset.has(kData) || !store.offset.has(kVarying) ||
      source.equals(0))
    return;
  const Polynomial parts(source);
  if (llvm::all_of(parts.monomials(), [](const Monomial& m) { return m.term.has(kData); }))
    limits.push_back(lt(ofSecond(source), end));
}

/// In `row * strides[b] + column`, the column stays below the stride that is loaded.
void addLoadedStrideLimit(const Monomial& row, const Polynomial& offset, Terms& limits) {
  const llvm::ArrayRef<Term> factors = row.factors();
  const auto* stride = llvm::find_if(factors, [](Term factor) { return factor.has(kData); });
  if (stride == factors.end() || !stride->has(kVarying) || row.coefficient < 0 ||
      llvm::count_if(
          factors, [](Term factor) { return factor.has(kVarying); }) != 2 ||
      llvm::count_if(factors, [](Term factor) { return factor.has(kData); }) != 1) {
    return;
  }
  const Term column =
      offset.part([](const Monomial& m) { return m.term.has(kVarying) && !m.term.has(kData); });
  limits.push_back(lt(column, *stride * row.coefficient));
}

/// As for the `n` of `if (x < 0) x += n`.
void addPeriodLimits(Term offset, Substitution& ofSecond, Term guards, Terms& limits) {
  const Polynomial parts(offset);
  for (const Monomial& part : parts.monomials()) {
    for (const Term wrap : part.factors()) {
      if (!wrap.is(Op::Ite) || !wrap[0].is(Op::AtMostZero) || !wrap[0].has(kThread) ||
          !isOpenSize(wrap[1] - wrap[2], guards))
        continue;
      const Term period = maximum(wrap[1] - wrap[2], wrap[2] - wrap[1]);
      const Term apart = wrap[0][0] - ofSecond(wrap[0][0]);
      limits.append({lt(apart, period), lt(-apart, period)});
    }
  }
}

/// As for the `batch` of `i / width / height % batch`, where nothing ties the count of `i` to that
/// shape. A kernel that also subscripts with `i` itself may mean to fold a longer array.
void addShapeLimits(const KernelModel& model, Term offset, Substitution& ofSecond, Terms& limits) {
  const auto isFlat = [&](Term index) {
    return Polynomial(index).coefficientOf(model.threadIdx[0]) != 0;
  };
  const auto usesFlatIndex = [&](const Access& access) {
    const auto isFlatLoad = [&](Term part) { return part.is(Role::Memory) && isFlat(part[0]); };
    return isFlat(access.offset) || llvm::any_of(access.value, [&](const Cell& cell) {
             return hasPart(cell.term, kData, isFlatLoad);
           });
  };
  const auto isOuterCoordinate = [](Term part) {
    return part.is(Op::Mod) && part[1].is(Role::Parameter) && part[0].is(Op::Div) &&
           part[0][1].has(kParameter) && part.has(kThread) && !part.has(kData);
  };
  for (const Term coordinate : collect(offset, kThread, isOuterCoordinate)) {
    const Term rest = coordinate[0];
    const Term extent = coordinate[1];
    const auto goesFurther = [&, further = div(rest, extent)](const Access& access) {
      return contains(access.offset, further) || contains(access.guard, extent) ||
             usesFlatIndex(access);
    };
    if (llvm::none_of(model.facts, [&](Term fact) { return contains(fact, extent); }) &&
        llvm::none_of(model.accesses, goesFurther))
      limits.append({lt(rest, extent), lt(ofSecond(rest), extent)});
  }
}

/// As for the `edge` of `if (t == 0) words[edge] &= mask`, beside `words[begin + t] = 0`.
void addEdgeLimit(const Access& edge, const Access& range, Term guards, Terms& limits) {
  const auto argumentsIn = [](Term offset) {
    return Polynomial(offset).part([](const Monomial& m) { return m.term.is(Role::Parameter); });
  };
  const Term slot = argumentsIn(edge.offset);
  const Term begin = argumentsIn(range.offset);
  const auto isInBoth = [&](Term input) { return contains(begin, input); };
  const bool isLeaders = edge.guard.has(kThread) && range.writes;
  if (slot == edge.offset && isLeaders && isOpenSize(slot, guards) && range.offset.has(kThread) &&
      begin.has(kParameter) && llvm::none_of(outerSymbolsOf(slot), isInBoth))
    limits.push_back(lt(slot, begin));
}

/// As for the `half` of `((half2*)row)[(2 * t + half) / 2]`. An offset in elements that is turned
/// into one in packs is a whole number of those.
void addPackLimits(const KernelModel& model, const Access& access, Term offset, Terms& limits) {
  const std::int64_t element = model.objects[access.object].elementSize;
  if (element == 0 || access.width <= element) return;
  const auto hasArgument = [](const Monomial& m) { return m.term.has(kParameter); };
  const Polynomial parts(offset);
  const std::int64_t size = access.width / element;
  for (const auto [packs, step] : parts.monomials()) {
    if (packs.is(Op::Div) && step == access.width && packs[1].is(Op::Constant) &&
        packs[1]->value % size == 0 && llvm::all_of(Polynomial(packs[0]).monomials(), hasArgument))
      limits.push_back(eq(mod(div(packs[0], packs[1]->value / size), size), 0));
  }
}

/// Amounts whose sign is not shown still give two draws from one counter slots of their own.
void addDrawLimits(Term first, Term second, const KernelModel& model, Terms& limits) {
  const auto hasOpenSign = [&](Term draw) {
    const Term amount = draw[kAtomicOperand];
    return amount->presumedLow < 0 && amount->range.high > 0 &&
           llvm::any_of(model.accesses, [&](const Access& access) {
             return access.atomic == AtomicOp::Add && access.result->symbol == draw->symbol;
           });
  };
  for (const Term a : collect(first, Role::AtomicResult)) {
    for (const Term b : collect(second, Role::AtomicResult)) {
      if (a->symbol != b->symbol || !hasOpenSign(a)) continue;
      limits.push_back(ne(a[kAtomicOffset], b[kAtomicOffset]) ||
                       allEqual(a->operands, b->operands) || le(a + a[kAtomicOperand], b) ||
                       le(b + b[kAtomicOperand], a));
    }
  }
}

/// Whether the test bounds an id, or a counter that walks through a buffer. One that only counts
/// rounds does neither.
bool countsElements(Term test, const KernelModel& model) {
  const Terms counters = collect(test, Role::Counter);
  const auto steps = [&](Term offset, int object) {
    return model.objects[object].space == Space::Global &&
           llvm::any_of(counters, [&](Term counter) { return contains(offset, counter); });
  };
  const auto loadsInSteps = [&](const Cell& cell) {
    return llvm::any_of(collect(cell.term, Role::Memory),
                        [&](Term load) { return steps(load[0], load->symbol->index); });
  };
  return test.has(kThread | kBlock) || llvm::any_of(model.accesses, [&](const Access& access) {
           return steps(access.offset, access.object) || llvm::any_of(access.value, loadsInSteps);
         });
}

/// A size that is computed from arguments fits the narrow type that holds it. What an argument
/// leaves over of a block, as in `uint16_t inner = blockDim.x - halo`, is not empty either.
void addNarrowingLimits(Term test, Terms& limits) {
  const auto isNarrowed = [](Term part) {
    return part.is(Op::Mod) && !part.has(kVarying | kData) &&
           (part[1].equals(std::int64_t{UINT16_MAX} + 1) ||
            part[1].equals(std::int64_t{UINT32_MAX} + 1));
  };
  const auto isTakenOff = [](const Monomial& m) {
    return m.term.is(Role::Parameter) && m.coefficient < 0;
  };
  for (const Term narrowed : collect(test, kParameter, isNarrowed)) {
    const Polynomial size(narrowed[0]);
    limits.append({ge(narrowed[0], llvm::any_of(size.monomials(), isTakenOff) ? 1 : 0),
                   lt(narrowed[0], narrowed[1])});
  }
}

}  // namespace

Term isSteeredByInput(const KernelModel& model, const Access& access) {
  TermPool& pool = *model.pool;
  Terms firstPass;
  for (const Term load : sourcesOf(access.offset, isFilled)) {
    if (!load.is(Role::Memory) || model.objects[load->symbol->index].space != Space::Global)
      return pool.boolean(false);
    const auto firstStore = llvm::find_if(model.accesses, [&](const Access& other) {
      return other.writes && other.object == load->symbol->index;
    });
    if (firstStore == model.accesses.end() || firstStore->position < access.position)
      return pool.boolean(false);
    for (const int loop : firstStore->loops) {
      if (llvm::is_contained(access.loops, loop))
        firstPass.push_back(eq(model.loops[loop].counter, 0));
    }
  }
  return allOf(pool, firstPass);
}

Term staysInRow(const Access& access) {
  const Polynomial parts(access.offset);
  Terms limits;
  for (const Monomial& row : parts.monomials()) addLoadedStrideLimit(row, parts, limits);
  for (const auto [column, unit] : parts.monomials()) {
    if (!column.has(kData) || !column.has(kVarying) || column.has(kAtomicResult) || unit < 0)
      continue;
    limits.push_back(ge(column, 0));
    for (const auto [row, stride] : parts.monomials()) {
      if (!row.has(kData) && row.has(kThread | kBlock) && stride > unit)
        limits.push_back(lt(column, stride / unit));
    }
  }
  return allOf(access.offset.pool(), limits);
}

Term keptByCallers(const KernelModel& model, const Access& first, const Access& second,
                   Substitution& ofSecond, Term guards) {
  Terms limits;
  if (first.writes && second.writes && (first.offset - second.offset).has(kParameter)) {
    addComponentLimits(first, second, guards, limits);
    addComponentLimits(second, first, guards, limits);
  }
  if (!second.writes && second.offset.has(kData)) addAppendLimit(first, second, ofSecond, limits);
  if (first.writes && second.writes && first.offset == second.offset)
    addPeriodLimits(first.offset, ofSecond, guards, limits);
  addShapeLimits(model, first.offset, ofSecond, limits);
  addPackLimits(model, first, first.offset, limits);
  addPackLimits(model, second, ofSecond(second.offset), limits);
  if (first.offset.has(kAtomicResult))
    addDrawLimits(first.offset, ofSecond(second.offset), model, limits);
  if ((first.offset - second.offset).has(kParameter)) {
    addEdgeLimit(first, second, guards, limits);
    addEdgeLimit(second, first, guards, limits);
  }
  // Arguments that take an index below the start of its buffer break more than this one access.
  if (model.objects[first.object].space == Space::Global && first.offset.has(kParameter) &&
      first.offset->presumedLow < 0)
    limits.push_back(ge(first.offset, 0));
  return allOf(first.offset.pool(), limits);
}

Term staysInImpliedGrid(const KernelModel& model, const Access& access) {
  Terms limits;
  const Polynomial parts(access.offset);
  for (int axis = 0; axis < 3; ++axis) {
    const Term id = model.blockIdx[axis];
    const std::int64_t share =
        id.is(Op::Constant) || model.gridDimSet[axis] ? 0 : parts.coefficientOf(id);
    for (const auto [outer, step] : parts.monomials()) {
      const bool stepsOver = outer.is(Role::Counter) || outer.is(Role::BlockIdx);
      if (share > 0 && stepsOver && step > share && step % share == 0)
        limits.push_back(lt(id, step / share));
    }
  }
  return allOf(*model.pool, limits);
}

Term hasWideRows(const KernelModel& model, Solver& solver) {
  const Term wide = ge(model.blockDim[0], kWarpSize);
  const bool isOpen =
      !model.blockDimSet[0] && !wide.is(Op::Constant) && !model.blockDim[1].is(Op::Constant);
  return isOpen && !solver.refutesQuickly(wide && model.premises()) ? wide
                                                                    : model.pool->boolean(true);
}

Term hasNoEmptySize(const KernelModel& model, Solver& solver) {
  TermPool& pool = *model.pool;
  llvm::SetVector<Term> tests;
  for (const Event& event : llvm::concat<const Event>(model.accesses, model.syncs))
    tests.insert_range(conjunctsOf(event.guard));
  llvm::SetVector<Term> sizes;
  for (const Term test : tests) {
    if (!test.is(Op::AtMostZero) || !test.has(kVarying) || test.has(kData)) continue;
    const Term size = -Polynomial(test[0]).part([](auto& m) { return !m.term.has(kVarying); });
    if (size.is(Role::Parameter) && size->range.low < 1 && !sizes.contains(size) &&
        countsElements(test, model))
      sizes.insert(size);
  }
  Terms limits;
  for (const Term test : tests) {
    if (test.is(Op::AtMostZero) && test.has(kVarying)) addNarrowingLimits(test, limits);
  }
  for (const Term size : sizes) {
    Substitution none(size, pool.constant(0));
    Substitution one(size, pool.constant(1));
    const auto singlesOutZero = [&](Term test) {
      return !test.has(kVarying) && none(test).is(Op::Constant) && none(test) != one(test);
    };
    if (valuesShownFor(model, size).empty() && llvm::none_of(tests, singlesOutZero))
      limits.push_back(ge(size, 1));
  }
  const Term all = allOf(pool, limits);
  return all.isTrue() || solver.refutesQuickly(all && model.premises()) ? pool.boolean(true) : all;
}

std::string constrainedInputOf(const KernelModel& model, const Access& first,
                               const Access& second) {
  for (const Access* access : {&first, &second}) {
    for (const Term load : sourcesOf(access->offset, isFilled)) {
      if (load.is(Role::Memory))
        return "an index in '" + load->symbol->name + "', which the kernel itself fills";
    }
  }
  for (const bool isDerived : {true, false}) {
    for (const NamedTerm& argument : model.arguments) {
      const auto isCause = [&](Term input) {
        return (isDerived ? input->symbol->isDerived : input->symbol->isIndirect) &&
               (contains(first.offset, input) || contains(second.offset, input));
      };
      if (llvm::any_of(outerSymbolsOf(argument.term), isCause))
        return "the argument '" + argument.name + "', whose computation could not be followed";
    }
  }
  for (const Access* access : {&first, &second}) {
    const auto isComputed = [](Term part) {
      return part.is(Role::Operation) && !isPart(part) && !part.has(kData);
    };
    if (const Terms results = sourcesOf(access->offset, isComputed); !results.empty())
      return phraseFor(*results[0]->symbol);
  }
  for (const NamedTerm& argument : model.arguments) {
    if (argument.term.isVariable() && contains(first.offset - second.offset, argument.term))
      return "the argument '" + argument.name + "', which only its callers keep in range";
  }
  return "";
}

Term feasiblePart(Term overlap, Term distance, Term guards, llvm::function_ref<Term()> fromInput) {
  const Polynomial apart(distance);
  const Term shift = apart.part([](const Monomial& m) { return !m.term.has(kVarying); });
  // Callers often keep a halved offset even.
  Terms rounded;
  walk(distance, [&](Term part) {
    if (part.is(Op::Div) && !part.has(kVarying)) llvm::append_range(rounded, symbolsOf(part));
    return part.is(Op::Sum) || part.is(Op::Ite);
  });
  const auto isUnfollowed = [&](Term part) {
    if (splitsIdsBySetting(part)) return true;
    if (part.is(Role::Operation))
      return (!part.has(kData) || part->symbol->isDerived) && !isPart(part);
    if (!part.is(Role::Parameter)) return false;
    if (part->symbol->isIndirect) {
      return llvm::is_contained(rounded, part) ||
             (contains(shift, part) && !contains(distance - shift, part) &&
              !contains(guards, part));
    }
    // Where loaded indices meet, only an argument that shifts one of them matters.
    return part->symbol->isDerived && (!overlap.has(kData) || apart.coefficientOf(part) != 0);
  };
  const auto without = [](Term condition, llvm::function_ref<bool(Term)> test) {
    return exactPart(condition, [&](Term part) { return !sourcesOf(part, test).empty(); });
  };
  const Term followed = without(overlap, isUnfollowed);
  const Term unfilled = without(followed, isFilled);
  return unfilled == followed ? followed : unfilled || (followed && fromInput());
}

}  // namespace crl
