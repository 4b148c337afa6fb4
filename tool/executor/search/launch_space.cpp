#include "executor/search/launch_space.h"

#include <llvm/IR/GlobalVariable.h>

#include "executor/gpu/limits.h"
#include "model/arithmetic.h"
#include "model/polynomial.h"
#include "model/rewrite.h"
#include "model/tensor_map.h"
#include "solver/sample.h"

namespace crl::executor {
namespace {

/// Changes of one variable that are tried to meet a launch's facts, before it is given up.
constexpr int kSamplerTrials = 400;
/// Facts that no sample has met after so many failures are taken to be too hard.
constexpr int kAttemptsAtFacts = 4;
/// A smaller one makes no loop long. The other bits of a taint are kept for what is open.
constexpr std::int64_t kLargeConstant = 128;
constexpr unsigned kConstantsFollowed = 24;
/// Of a buffer that the host has cleared: flags and counters lie at its start.
constexpr std::int64_t kClearedBytes = 4096;
/// Where the launch leaves its shape open: several warps, and neighbours along every axis.
constexpr std::array kUsualBlock{128, 4, 2};
constexpr std::array kUsualBlockOfRows{32, 4, 2};
constexpr std::array kUsualGrid{4, 2, 2};

void addContents(const Object& object, Buffer& buffer) {
  for (const Cell& cell : object.start == Start::Given ? object.contents : Value()) {
    if (!cell.term.is(crl::Op::Constant) || (cell.size > 8 && !cell.term.equals(0))) continue;
    for (std::int64_t done = 0; done < std::min(cell.size, kClearedBytes); done += 8)
      buffer.contents.push_back(
          {cell.offset + done,
           static_cast<std::uint8_t>(std::min<std::int64_t>(cell.size - done, 8)),
           {static_cast<std::uint64_t>(cell.term->value)}});
  }
}

/// What the host computes in one trip of a loop needs a value in a sample of any other trip, too.
Term withoutNegativeShifts(Term formula) {
  Substitution clamped;
  for (const Term power : collect(formula, 0, [](Term part) { return part.is(crl::Op::Pow2); }))
    clamped.replace(power, pow2(maximum(power[0], formula.pool().constant(0))));
  return clamped(formula);
}

/// The first, its neighbours along each axis, the corners, and then the others.
std::vector<Dim3> clustersToRun(const LaunchPlan& plan, const LaunchChoice& choice) {
  Dim3 counts;
  std::ranges::transform(plan.grid.extents, plan.cluster, counts.begin(), std::divides());
  const std::int64_t all = Dimensions{counts}.count();
  const std::int64_t room =
      limits::kThreads / (plan.block.count() * Dimensions{plan.cluster}.count());
  const auto wanted =
      static_cast<std::size_t>(std::min({all, choice.clusters, std::max<std::int64_t>(room, 1)}));
  llvm::SetVector<std::int64_t> ranks;
  const std::int64_t random = choice.blockSeed % all;
  if (!choice.needsNeighbours) ranks.insert_range(std::array{random, all - 1});
  for (const std::int64_t rank :
       {random, random + 1, random + counts[0], random + counts[0] * counts[1], all - 1,
        counts[0] - 1, all - counts[0]})
    ranks.insert(rank % all);
  for (std::int64_t rank = 0; ranks.size() < wanted; ++rank) {
    ranks.insert(rank);
    // Faults of a stride or a mask show between blocks that lie a power of two apart.
    if (rank < 31 && ranks.size() < wanted) ranks.insert((std::int64_t{4} << rank) % all);
  }
  std::vector<Dim3> firsts;
  for (const std::int64_t rank : ranks.getArrayRef().take_front(wanted))
    std::ranges::transform(coordinatesOf(rank, counts), plan.cluster, firsts.emplace_back().begin(),
                           std::multiplies());
  return firsts;
}

/// Of a shift that the host counts in a loop, and of what it computes from that. No other values
/// make sense, so these are the last facts to be left out.
Terms definitionsByTripCounts(llvm::ArrayRef<Definition> definitions) {
  llvm::DenseSet<Term> counted;
  Terms kept;
  for (const auto& [name, formula] : definitions) {
    const auto isCounted = [&](Term symbol) { return counted.contains(symbol); };
    if (!formula.is(crl::Op::Least) && llvm::none_of(outerSymbolsOf(formula), isCounted)) continue;
    counted.insert(name);
    kept.push_back(name.pool().intern(crl::Op::IsZero, name - formula));
  }
  return kept;
}

/// An assumption that narrows a value on the host's way to the arguments gives it a new symbol of
/// the same name. `linked` has those that stand in the arguments themselves.
Terms linksToNarrowedValues(llvm::ArrayRef<Definition> definitions, Term premises, Term linked) {
  llvm::StringMap<Term> defined;
  for (const auto& [name, formula] : definitions) defined[toString(name)] = name;
  Terms links;
  for (const Term symbol : outerSymbolsOf(premises)) {
    const Term original = defined.lookup(toString(symbol));
    if (original.exists() && original != symbol && !contains(linked, symbol))
      links.push_back(eq(original, symbol));
  }
  return links;
}

}  // namespace

LaunchSpace::LaunchSpace(const ShownLaunch& shown, const KernelModel& model,
                         const clang::FunctionDecl& kernel, const DeviceCode& code,
                         Layouts& layouts)
    : shown_(shown),
      model_(model),
      cluster_(code.cluster ? code.cluster : shown.cluster),
      isExact_(model.launch.has_value()) {
  Terms relevant = conjunctsOf(model.premises());
  Terms links;
  const auto link = [&](Term original, Term now) {
    if (original == now || original.has(kAddress)) return;
    narrowed_[original] = now;
    links.push_back(eq(original, now));
  };
  for (const auto [original, now] : llvm::zip(shown.named, model.arguments))
    link(original.term, now.term);
  for (int axis = 0; axis < 3; ++axis) {
    link(shown.blockDim[axis], model.blockDim[axis]);
    link(shown.gridDim[axis], model.gridDim[axis]);
  }
  relevant.push_back(
      le(shown.blockDim[0] * shown.blockDim[1] * shown.blockDim[2], model.mostThreads));
  relevant.append(links);
  // `in-bounds`, for the subscripts that are arguments.
  for (const crl::Access& access : model.accesses) {
    const auto choosesMode = [](Term test) { return test.has(kParameter) && !test.has(kVarying); };
    if (!access.inBounds.exists() || llvm::any_of(conjunctsOf(access.guard), choosesMode)) continue;
    llvm::copy_if(conjunctsOf(access.inBounds), std::back_inserter(relevant), [&](Term bound) {
      const auto isTested = [&](Term input) { return contains(access.guard, input); };
      return bound.has(kParameter) && !bound.has(crl::kData | kApproximate) &&
             llvm::none_of(outerSymbolsOf(bound), isTested);
    });
  }
  Terms all;
  for (const auto& [name, formula] : shown.definitions) {
    formulas_[name] = formula;
    all.push_back(model.pool->intern(crl::Op::IsZero, name - formula));
  }
  all.append(linksToNarrowedValues(shown.definitions, model.premises(), allOf(*model.pool, links)));
  all.append(shown.facts);
  all.append(relevant);
  const auto conjunction = [&](Terms& conditions) {
    llvm::erase_if(conditions, [](Term condition) { return condition.has(kAddress | kVarying); });
    return withoutNegativeShifts(allOf(*model.pool, conditions));
  };
  for (const Assumed& assumed : model.assumed) links.push_back(assumed.condition);
  Terms near = definitionsNearKernel();
  near.append(shown.facts);
  near.append(links);
  const Terms counted = definitionsByTripCounts(shown.definitions);
  Terms bare = links;
  for (Terms* conditions : {&all, &relevant, &near, &links}) {
    conditions->append(counted);
    premises_.push_back({conjunction(*conditions)});
  }
  if (!counted.empty()) premises_.push_back({conjunction(bare)});

  const bool hasRows = !model.blockDim[1].is(crl::Op::Constant);
  std::array block = hasRows ? kUsualBlockOfRows : kUsualBlock;
  if (model.hasLaunchBounds && hasRows && !model.blockDim[0].is(crl::Op::Constant))
    block[1] = std::max<int>(
        model.mostThreads / block[0] / model.blockDim[2].constant().value_or(block[2]), 1);
  for (int axis = 0; axis < 3; ++axis) {
    blockTaints_[axis] = addOpenNumber(shown.blockDim[axis], Input::kBlockExtent, block[axis]);
    gridTaints_[axis] = addOpenNumber(shown.gridDim[axis], Input::kGridExtent, kUsualGrid[axis]);
  }
  addVariables(code, layouts);
  for (const auto [index, parameter] : llvm::enumerate(kernel.parameters())) {
    const TypeLayout* layout = layouts.of(parameter->getType());
    if (layout == nullptr) continue;
    for (const TypeLayout::Field& field : layout->fields)
      addScalar({index, &field, parameter->getNameAsString() + field.name}, shown.arguments[index]);
  }
  for (const Term symbol : outerSymbolsOf(premises_.front().condition)) inputFor(symbol);
}

/// Those of the shape, and of what follows from the arguments alone. The host's way to the
/// arguments is left out.
Terms LaunchSpace::definitionsNearKernel() const {
  llvm::DenseSet<Term> known;
  for (const NamedTerm& argument : shown_.named) known.insert(argument.term);
  Terms kept;
  for (const auto& [name, formula] : shown_.definitions) {
    const bool isExtent =
        llvm::is_contained(shown_.gridDim, name) || llvm::is_contained(shown_.blockDim, name);
    const auto isKnown = [&](Term symbol) { return known.contains(symbol); };
    if ((isExtent || llvm::all_of(outerSymbolsOf(formula), isKnown))) {
      known.insert(name);
      kept.push_back(model_.pool->intern(crl::Op::IsZero, name - formula));
    }
  }
  return kept;
}

std::size_t LaunchSpace::inputFor(Term symbol) {
  if (const auto known = uses_.find(symbol); known != uses_.end()) return known->second.input;
  // What an assumption puts in the place of a parameter has its name.
  const auto [entry, isNew] = inputsByName_.try_emplace(toString(symbol), inputs_.size());
  if (isNew) inputs_.emplace_back();
  isExact_ &= !symbol->symbol->isDerived;
  uses_[symbol] = {entry->second, 1};
  return entry->second;
}

void LaunchSpace::addInputs(Term term, Taint bit, llvm::DenseSet<Term>& seen) {
  for (const Term symbol : outerSymbolsOf(term)) {
    if (symbol.is(Role::Address) || !seen.insert(symbol).second) continue;
    const std::size_t input = inputFor(symbol);
    inputs_[input].bits |= bit;
    if (const Term formula = formulas_.lookup(symbol); formula.exists())
      addInputs(formula, bit, seen);
  }
}

Taint LaunchSpace::addOpenNumber(Term term, Input::Kind kind, std::int64_t usual) {
  const Term now = narrowed_.lookup_or(term, term);
  if (now.is(crl::Op::Constant)) return 0;
  Taint& bit = taints_[term];
  if (bit == 0) bit = argumentBit(bitsUsed_++);
  constantBits_ &= ~bit;
  llvm::DenseSet<Term> seen;
  addInputs(term, bit, seen);
  if (term.is(crl::Op::Apply)) {
    const std::size_t index = inputFor(term);
    if (kind != Input::kSize && inputs_[index].kind == Input::kSize)
      inputs_[index] = {kind, inputs_[index].bits, usual};
    inputs_[index].ownBit = bit;
    const Polynomial multiple(now);
    if (multiple.monomials().size() == 1 && multiple.monomials()[0].term.is(crl::Op::Apply) &&
        multiple.monomials()[0].coefficient > 0)
      uses_[multiple.monomials()[0].term] = {index, multiple.monomials()[0].coefficient};
  }
  addInputs(now, bit, seen);
  return bit;
}

Address LaunchSpace::addBuffer(std::string name, const TypeLayout* element) {
  buffers_.push_back({std::move(name), element});
  return baseOf(kFirstBuffer + buffers_.size() - 1);
}

void LaunchSpace::addVariables(const DeviceCode& code, Layouts& layouts) {
  for (const Variable& variable : code.program.globalVariables) {
    const clang::VarDecl* declared = code.variables.lookup(variable.global);
    addBuffer(declared != nullptr ? declared->getNameAsString() : "a constant",
              declared != nullptr
                  ? layouts.of(declared->getASTContext().getBaseElementType(declared->getType()))
                  : nullptr);
    Buffer& buffer = buffers_.back();
    for (const auto [part, bits] : llvm::zip(variable.parts, variable.values))
      buffer.contents.push_back({part.offset, part.size, {bits}});
    for (const Object& object : model_.objects) {
      if (object.name == buffer.name && !object.assumedDistinct) addContents(object, buffer);
    }
  }
  variables_ = buffers_.size();
}

Address LaunchSpace::addressOf(Term symbol, const TypeLayout* element) {
  Address& address = addresses_[symbol];
  if (address != 0) return address;
  if (symbol->symbol->index < 0) return address = addBuffer("memory", element);
  const Object& object = model_.objects[symbol->symbol->index];
  for (std::size_t i = 0; i < variables_ && !object.assumedDistinct; ++i) {
    if (buffers_[i].name == object.name) return address = baseOf(kFirstBuffer + i);
  }
  address = addBuffer(object.name, element);
  addContents(object, buffers_.back());
  return address;
}

void LaunchSpace::addScalar(Scalar scalar, const Value& value) {
  const TypeLayout::Field& field = *scalar.field;
  const Value cells = slice(value, field.offset, field.size);
  const Term term = cells.size() == 1 && cells[0].size == field.size ? cells[0].term : Term();
  const bool isInteger = field.kind == ScalarKind::Integer || field.kind == ScalarKind::Boolean;
  if (term.exists() && (isInteger || (field.kind == ScalarKind::Pointer &&
                                      (term.has(kAddress) || term.equals(0))))) {
    scalar.term = term;
    for (const Term object : collect(term, Role::Address)) addressOf(object, field.pointee);
    const auto isNumber = [](Term symbol) { return !symbol.is(Role::Address); };
    if (llvm::any_of(outerSymbolsOf(term), isNumber))
      scalar.taint = addOpenNumber(term, Input::kSize, 0);
    const auto isLost = [&](const auto& use) {
      return use.first->symbol->isDerived && !formulas_.contains(use.first) &&
             (inputs_[use.second.input].bits & scalar.taint) != 0;
    };
    if (!isInteger && llvm::any_of(uses_, isLost)) movedBits_ |= scalar.taint;
    if (isInteger && term.is(crl::Op::Constant) && term->value >= kLargeConstant &&
        term->value <= INT32_MAX && bitsUsed_ < kConstantsFollowed) {
      constantBits_ |= scalar.taint = argumentBit(bitsUsed_++);
      scalar.constant = inputs_.size();
      inputs_.push_back({Input::kLargeConstant, scalar.taint, term->value});
    }
  } else if (field.kind == ScalarKind::Pointer) {
    scalar.buffer = addBuffer(scalar.name, field.pointee);
  } else if (term.exists() && term.is(crl::Op::Constant)) {
    scalar.realBits = term->value;
  }
  if (field.kind == ScalarKind::Pointer && !(scalar.term.exists() && term.equals(0))) {
    scalar.taint |= kPointer;
    ++openPointers_;
  }
  scalars_.push_back(std::move(scalar));
}

std::optional<Valuation> LaunchSpace::solve(Premises& premises, const LaunchChoice& choice) const {
  const bool isLast = &premises == &premises_.back();
  if (!premises.wasMet && premises.failures >= kAttemptsAtFacts && !isLast) return std::nullopt;
  const auto wanted = [&](Term symbol) {
    const Use use = uses_.lookup_or(symbol, Use{inputs_.size(), 1});
    return use.input < inputs_.size() ? llvm::divideCeilSigned(choice.inputs[use.input], use.unit)
                                      : 1;
  };
  std::optional<Valuation> solved = premises.condition.isFalse()
                                        ? std::nullopt
                                        : sampleNear(premises.condition, wanted, kSamplerTrials);
  if (!solved) {
    ++failures_;
    ++premises.failures;
    return std::nullopt;
  }
  premises.wasMet = true;
  const Terms bound = outerSymbolsOf(premises.condition);
  Valuation values;
  for (const auto& [symbol, use] : uses_) {
    const std::int64_t free = std::clamp(wanted(symbol), symbol->range.low, symbol->range.high);
    values.set(symbol,
               llvm::is_contained(bound, symbol) ? solved->exactly(symbol).value_or(free) : free);
  }
  for (const auto& [symbol, address] : addresses_)
    values.set(symbol, static_cast<std::int64_t>(address));
  return values;
}

std::optional<Sample> LaunchSpace::sample(const LaunchChoice& choice) const {
  Sample sample;
  std::optional<Valuation> values;
  for (Premises& premises : premises_) {
    values = solve(premises, choice);
    if (values) break;
    // Where round sizes have met the facts, odd ones that break them would show only false races.
    if (choice.isRagged && &premises != &premises_.front() &&
        (premises.wasMet || premises_.front().wasMet))
      return std::nullopt;
    sample.meetsAllFacts = false;
  }
  if (!values) return std::nullopt;
  sample.inputs = choice.inputs;
  for (const auto& [symbol, use] : uses_) {
    if (!narrowed_.contains(symbol) && inputs_[use.input].kind == Input::kSize)
      sample.inputs[use.input] = values->exactly(symbol).value_or(1) * use.unit;
  }
  LaunchPlan& plan = sample.plan = {.grid = {.taints = gridTaints_},
                                    .block = {.taints = blockTaints_},
                                    .cluster = choice.cluster,
                                    .buffers = buffers_,
                                    .contents = choice.contents,
                                    .isReversed = choice.isReversed,
                                    .isImpatient = choice.isImpatient};
  for (int axis = 0; axis < 3; ++axis) {
    plan.block.extents[axis] = values->exactly(shown_.blockDim[axis]).value_or(0);
    std::int64_t& blocks = plan.grid.extents[axis] =
        values->exactly(shown_.gridDim[axis]).value_or(0);
    if (plan.block.extents[axis] < 1 || blocks < 1 || blocks > (axis == 0 ? INT32_MAX : UINT16_MAX))
      return std::nullopt;
    if (blocks % choice.cluster[axis] != 0) {
      sample.meetsAllFacts = false;
      blocks = llvm::alignTo(blocks, choice.cluster[axis]);
    }
  }
  if (plan.block.count() > kLargestBlock) return std::nullopt;
  plan.clusters = clustersToRun(plan, choice);
  sample.hasAllBlocks =
      static_cast<std::int64_t>(plan.clusters.size()) * Dimensions{plan.cluster}.count() ==
      plan.grid.count();
  plan.arguments.resize(shown_.arguments.size());
  std::size_t pointers = 0;
  int reals = 0;
  for (const Scalar& scalar : scalars_) {
    const TypeLayout::Field& field = *scalar.field;
    Word word{scalar.buffer, scalar.taint};
    if (scalar.term.exists()) {
      std::int64_t number = values->exactly(scalar.term).value_or(0);
      if (scalar.constant && choice.inputs[*scalar.constant] != number) {
        number = choice.inputs[*scalar.constant];
        sample.meetsAllFacts = false;
      }
      const bool isFree = scalar.taint != 0 && scalar.term.is(crl::Op::Apply) &&
                          !contains(premises_.front().condition, scalar.term);
      if (isFree && field.kind == ScalarKind::Boolean) number = number != 0 ? 1 : 0;
      if (isFree && field.most >= 0) number %= field.most + 1;
      word.bits = lowBits(number, field.size * 8);
      if (field.kind != ScalarKind::Pointer && number >> 32 != kTensorMapTag >> 32)
        sample.arguments.push_back({scalar.name, number});
    } else if (scalar.realBits) {
      word.bits = lowBits(*scalar.realBits, field.size * 8);
    } else if (field.kind >= ScalarKind::Half && field.kind <= ScalarKind::Double) {
      // They rise, as the ends of a range do.
      const double real = std::array{0.75, 1.0, 2.0}[choice.contents.kind];
      word = {encode(choice.contents.kind == MemoryFill::kEqual ? real : real * ++reals,
                     formatOf(field.kind)),
              kData};
    }
    if ((scalar.taint & kPointer) != 0 && pointers++ == choice.nullPointer) {
      word.bits = 0;
      sample.meetsAllFacts &= !model_.launch;
    }
    plan.arguments[scalar.argument].push_back({field.offset, field.size, word});
  }
  return sample;
}

}  // namespace crl::executor
