#include "frontend/lowering/host_values.h"

#include "model/polynomial.h"
#include "model/rewrite.h"

namespace crl {
namespace {

/// In terms. A larger value of the host's becomes a parameter, and a larger fact is dropped.
constexpr unsigned kLargestFormula = 80;

bool isOpaque(Term term) {
  return term.is(Op::Apply) || term.is(Op::Least) || term.has(kAddress) || term.is(Op::BitXor);
}

/// Such a value is easier to reason about under a name, with its formula kept as a fact.
bool deservesName(Term term) {
  if (term.is(Op::Div) || term.is(Op::Mod))
    return !term[1].is(Op::Constant) || hasPart(term[0], 0, deservesName) ||
           term[0].is(Op::Product);
  return term.is(Op::Ite) || term.is(Op::BitAnd);
}

Term wholeOf(Term term) { return isPart(term) ? term[0] : term; }

/// Whether an opaque value is an input of the program, and no result of its other values.
bool isInput(Term term) {
  const Term whole = wholeOf(term);
  return whole.is(Role::Parameter) ||
         (whole.is(Op::Apply) && whole->symbol->isIndirect && !whole->symbol->isDerived);
}

/// `tensor ? tensor->width : 0` without its default, which stands for no tensor and is no size.
Term withoutDefault(Term term) {
  if (!term.is(Op::Ite) || term[1].is(Op::Constant) == term[2].is(Op::Constant)) return term;
  if (!isPart(withoutDefault(term[term[1].is(Op::Constant) ? 2 : 1]))) return term;
  Substitution present;
  for (const Term address : outerSymbolsOf(term[0])) {
    if (!address.is(Role::Address)) continue;
    present.replace(eq(address, 0), term.pool().boolean(false));
    present.replace(truth(address), term.pool().boolean(true));
  }
  return ite(present(term[0]), term[1], term[2]);
}

/// What a declaration of the host's pass is in `context`, or null.
const clang::NamedDecl* counterpartOf(const clang::NamedDecl& declaration,
                                      clang::ASTContext& context) {
  if (&declaration.getASTContext() == &context) return &declaration;
  const clang::DeclContext* scope = context.getTranslationUnitDecl();
  const auto* outer =
      llvm::dyn_cast<clang::NamedDecl>(declaration.getDeclContext()->getRedeclContext());
  if (outer != nullptr)
    scope = llvm::dyn_cast_or_null<clang::DeclContext>(counterpartOf(*outer, context));
  if (scope == nullptr) return nullptr;
  if (declaration.getIdentifier() == nullptr) {
    const auto* space = llvm::dyn_cast<clang::NamespaceDecl>(scope);
    return space != nullptr ? space->getAnonymousNamespace()
                            : context.getTranslationUnitDecl()->getAnonymousNamespace();
  }
  return scope->lookup(&context.Idents.get(declaration.getName())).find_first<clang::NamedDecl>();
}

}  // namespace

bool comesFromCall(Term term) {
  return llvm::any_of(outerSymbolsOf(term), [](Term input) {
    const Term whole = wholeOf(input);
    return whole.is(Op::Apply) && whole->symbol->isIndirect;
  });
}

HostValues::HostValues(SymbolicThread& device, const SymbolicThread& host, Term path,
                       llvm::ArrayRef<Value> arguments)
    : device_(device), host_(host), path_(path) {
  for (const Value& argument : arguments) {
    for (const Cell& cell : argument) {
      if (!cell.term.has(kAddress)) continue;
      for (const Target& target : targetsOf(cell.term)) {
        if (target.base.exists()) uses_[target.base].push_back(target.condition);
      }
    }
  }
}

Term HostValues::declare(Symbol symbol) {
  symbol.role = Role::Parameter;
  symbol.name = "p" + std::to_string(parameters_++);
  return device_.pool.variable(std::move(symbol));
}

Term HostValues::number(Term term, Interval range, bool isExtent) {
  if (const Term known = terms_.lookup(term); known.exists()) return known;
  Term result;
  if (const Term side = sideOnPath(term); side.exists()) {
    result = number(side, range, isExtent);
  } else if (const Term member = withoutDefault(term); member != term) {
    defaulted_.push_back(term);
    result = number(member, range, isExtent);
  } else if (isOpaque(term)) {
    range = {std::max(range.low, term->range.low), std::min(range.high, term->range.high)};
    // For a block's size, the block-size assumption stands in for what was not followed.
    const bool isPlain = term.is(Role::Parameter) || (isExtent && range.boundedAbove());
    result = declare({.range = range,
                      .isDerived = !isPlain && !isInput(term),
                      .isIndirect = !isPlain && isInput(term)});
    origins.push_back({result, term});
    if (term.is(Op::Least) && result.is(Op::Apply)) defineTripCount(result, term);
  } else {
    Terms operands;
    for (const Term operand : term->operands) operands.push_back(number(operand));
    result = rebuild(device_.pool, term, operands);
    const bool isTooLarge = result->size > kLargestFormula;
    if (!result.isCondition() && (isTooLarge || (!isExtent && deservesName(result)))) {
      const bool isDerived = isTooLarge || llvm::any_of(symbolsOf(result), [](Term input) {
                               return input->symbol->isDerived;
                             });
      // A choice among constants is tied to nothing that could be out of sight.
      const bool isPlain =
          result.is(Op::Ite) && result[1].is(Op::Constant) && result[2].is(Op::Constant);
      const Term formula = std::exchange(result, declare({.range = result->range,
                                                          .isDerived = isDerived,
                                                          .isIndirect = !isDerived && !isPlain}));
      if (!isTooLarge && result.is(Op::Apply)) definitions.push_back({result, formula});
      origins.push_back({result, term});
    }
  }
  return terms_[term] = result;
}

/// A loop that finds a logarithm gives a shift, and a run with any other shift computes nonsense.
void HostValues::defineTripCount(Term name, Term count) {
  const Term counter = count[0];
  const auto isUnfollowed = [&](Term part) {
    return part != counter && part != count && isOpaque(part) && contains(part, counter);
  };
  if (count->size > kLargestFormula || hasPart(count, kBound, isUnfollowed)) return;
  const Term own = device_.pool.variable({Role::Bound, "n", Interval::atLeast(0)});
  const auto imported = [&](Term part, const auto& self) -> Term {
    if (part == counter) return own;
    if (!contains(part, counter)) return number(part);
    Terms operands;
    for (const Term operand : part->operands) operands.push_back(self(operand, self));
    return rebuild(device_.pool, part, operands);
  };
  const Term formula = imported(count, imported);
  definitions.push_back({name, formula});
}

const HostValues::Anchor* HostValues::anchorOfVariable(Term base) {
  const clang::VarDecl* onHost = host_.deviceVariables().lookup(base);
  const auto* variable =
      onHost != nullptr
          ? llvm::dyn_cast_or_null<clang::VarDecl>(counterpartOf(*onHost, device_.context))
          : nullptr;
  if (variable == nullptr) return nullptr;
  origins.push_back({device_.global(*variable, nullptr).address, base});
  return &(anchors_[base] = {origins.back().name, host_.pool.constant(0)});
}

Term HostValues::pointerInto(Term base, Term offset, const std::string& name,
                             clang::QualType pointee) {
  anchorOfVariable(base);
  if (!anchors_.contains(base)) {
    anchors_[base] = {device_.origins.declareBuffer(name, pointee), offset};
    device_.origins.noteElements(anchors_[base].address, pointee);
    origins.push_back({anchors_[base].address, base + offset});
  }
  const Anchor anchor = anchors_[base];
  return anchor.address + number(offset - anchor.offset);
}

/// Buffers that take turns are never passed twice at once.
bool HostValues::isPassedTwice(llvm::ArrayRef<Target> choices) const {
  return llvm::any_of(choices, [&](const Target& choice) {
    if (!choice.base.exists()) return false;
    const auto isAtOnce = [&](Term condition) {
      return !(condition && choice.condition && path_).isFalse();
    };
    return host_.deviceVariables().contains(choice.base) ||
           llvm::count_if(uses_.lookup(choice.base), isAtOnce) > 1;
  });
}

Term HostValues::pointer(Term term, const std::string& name, clang::QualType pointee) {
  if (!term.exists()) {
    const Term address = device_.origins.declareBuffer(name, pointee);
    device_.origins.noteElements(address, pointee);
    return address;
  }
  if (term.is(Op::Constant)) return number(term);
  term = host_.origins.asKnownPointer(term);
  if (const clang::FunctionDecl* function = host_.functionAt(term);
      function != nullptr && &host_.context == &device_.context)
    return device_.functionAddress(*function);
  const auto choices = targetsOf(term);
  if (term.is(Op::Ite) && term[1].equals(0) != term[2].equals(0))
    return ite(number(term[0]), pointer(term[1], name, pointee), pointer(term[2], name, pointee));
  // A choice that is passed only once is a buffer like any other.
  const Term base =
      term.has(kAddress)
          ? Polynomial(term).part([](const Monomial& m) { return m.term.has(kAddress); })
          : term;
  // Rounding an address keeps it in its buffer.
  if (const Terms within = collect(base, Role::Address); within.size() == 1 && !base.is(Op::Ite))
    return pointerInto(within[0], term - within[0], name, pointee);
  if (!base.is(Op::Ite) || (choices.size() > 1 && !isPassedTwice(choices)))
    return pointerInto(base, term - base, name, pointee);
  const auto side = [&](int index) {
    return pointer(base[index].equals(0) ? base[index] : base[index] + (term - base), name,
                   pointee);
  };
  return ite(number(base[0]), side(1), side(2));
}

void HostValues::addFacts() {
  // The host may choose a launch by whether a pointer is null, and the kernel tests that again.
  for (const auto& [base, anchor] : anchors_) {
    if (anchor.offset.equals(0)) terms_.try_emplace(base, anchor.address);
  }
  for (const Term conjunct : conjunctsOf(path_)) {
    const Term condition = withoutDefaults(conjunct);
    if (condition.is(Op::NonZero) && condition[0].is(Role::Address)) continue;
    if (!isAboutImports(condition)) continue;
    const Term fact = number(condition);
    if (fact->size <= kLargestFormula) device_.model.facts.push_back(fact);
  }
}

/// A test of `tensor ? tensor->width : 0` is one of the width, which was imported in its place.
Term HostValues::withoutDefaults(Term condition) const {
  for (const Term choice : defaulted_) {
    if (!condition.is(Op::Or) || !contains(condition, withoutDefault(choice))) continue;
    const Term isAbsent = choice[1].is(Op::Constant) ? choice[0] : !choice[0];
    condition = Substitution(isAbsent, condition.pool().boolean(false))(condition);
  }
  return condition;
}

bool HostValues::isAboutImports(Term term) const {
  bool isAbout = true;
  walk(term, [&](Term part) {
    if (terms_.contains(part)) return false;
    if (const Term side = sideOnPath(part); side.exists()) {
      isAbout &= isAboutImports(side);
      return false;
    }
    isAbout &= !isOpaque(part);
    return isAbout;
  });
  return isAbout;
}

Term HostValues::sideOnPath(Term choice) const {
  if (!choice.is(Op::Ite)) return {};
  if (follows(choice[0], path_)) return choice[1];
  return follows(!choice[0], path_) ? choice[2] : Term();
}

const Object* HostValues::addStart(const BufferStart& start) {
  anchorOfVariable(start.base);
  if (!anchors_.contains(start.base)) return nullptr;
  const Anchor anchor = anchors_[start.base];
  const int index = anchor.address->symbol->index;
  Value pointers = start.pointers;
  for (Cell& cell : pointers)
    cell.term = pointer(cell.term, device_.model.objects[index].name, device_.context.CharTy);
  device_.memory.presetPointers(index, std::move(pointers));

  Object& object = device_.model.objects[index];
  if (!start.isTouched) return &object;
  const bool isPlaced = anchor.offset.is(Op::Constant);
  object.start = start.start == Start::Given && !isPlaced ? Start::NotShown : start.start;
  object.contents =
      isPlaced ? slice(start.contents, anchor.offset->value, kUnbounded / 2) : Value();
  for (Cell& cell : object.contents) cell.term = number(cell.term);
  return &object;
}

}  // namespace crl
