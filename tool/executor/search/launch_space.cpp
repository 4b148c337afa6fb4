#include "executor/search/launch_space.h"

#include <llvm/IR/GlobalVariable.h>

#include "model/arithmetic.h"
#include "model/polynomial.h"
#include "model/rewrite.h"

namespace crl::executor {
namespace {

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
    if (field.kind == ScalarKind::Boolean && scalar.taint != 0 && term.is(crl::Op::Apply))
      inputs_[inputFor(term)].isFlag = true;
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

}  // namespace crl::executor
