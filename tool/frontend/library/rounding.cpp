#include <llvm/ADT/bit.h>

#include "frontend/library/effects.h"
#include "model/arithmetic.h"

// The floating-point functions with which programs compute sizes.
namespace crl::effects {
namespace {

std::optional<Fraction> fractionAt(LibraryCall& call, std::size_t index) {
  if (index >= call.arguments.size() || call.arguments[index].isPlace()) return std::nullopt;
  return call.thread.fractions.of(call.term(index), call.arguments[index].type);
}

Operand standingFor(Operand result, Term number, LibraryCall& call) {
  if (number.exists() && !result.isPlace() && result.value.size() == 1)
    call.thread.fractions.note(result.value[0].term, Fraction::whole(number));
  return result;
}

}  // namespace

Operand roundOff(LibraryCall& call) {
  const auto x = fractionAt(call, 0);
  if (!x) return pure(call);
  return standingFor(pure(call), call.variant == kDown ? x->roundedDown() : x->roundedUp(), call);
}

Operand floatExtreme(LibraryCall& call) {
  Operand result = commutative(call);
  const auto a = fractionAt(call, 0);
  const auto b = fractionAt(call, 1);
  if (!a || !b || !a->isWhole() || !b->isWhole()) return result;
  const auto pick = call.variant == kDown ? minimum : maximum;
  return standingFor(result, pick(a->numerator, b->numerator), call);
}

Operand power(LibraryCall& call) {
  const auto base = fractionAt(call, 0);
  const auto exponent = fractionAt(call, 1);
  const bool isOfTwo = base && exponent && base->isWhole() && exponent->isWhole() &&
                       base->numerator.equals(2) && exponent->numerator->presumedLow >= 0;
  call.thread.run.wantsUnrolling |= isOfTwo && exponent->numerator.has(kPlaceholder);
  return standingFor(pure(call), isOfTwo ? pow2(exponent->numerator) : Term(), call);
}

Operand binaryLogarithm(LibraryCall& call) {
  const auto x = fractionAt(call, 0);
  const auto bits =
      static_cast<std::uint64_t>(x && x->isWhole() ? x->numerator.constant().value_or(0) : 0);
  if (!llvm::has_single_bit(bits)) return pure(call);
  return standingFor(pure(call), call.thread.pool.constant(llvm::countr_zero(bits)), call);
}

}  // namespace crl::effects
