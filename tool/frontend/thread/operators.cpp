#include "frontend/thread/operators.h"

#include "model/arithmetic.h"
#include "model/polynomial.h"

namespace crl {
namespace {

using clang::BinaryOperator;
using clang::BinaryOperatorKind;
using clang::QualType;

Term compare(BinaryOperatorKind kind, Term a, Term b) {
  switch (kind) {
    case clang::BO_LT:
      return lt(a, b);
    case clang::BO_GT:
      return lt(b, a);
    case clang::BO_LE:
      return le(a, b);
    case clang::BO_GE:
      return le(b, a);
    case clang::BO_EQ:
      return eq(a, b);
    default:
      return ne(a, b);
  }
}

Term opaque(BinaryOperatorKind kind, Term a, Term b) {
  const llvm::StringRef name = BinaryOperator::getOpcodeStr(kind);
  if (!BinaryOperator::isComparisonOp(kind)) return a.pool().operation(name, {a, b});
  // Opposite comparisons share one condition.
  if (kind == clang::BO_NE) return !opaque(clang::BO_EQ, a, b);
  if (kind == clang::BO_GT) return opaque(clang::BO_LT, b, a);
  if (kind == clang::BO_GE) return !opaque(clang::BO_LT, a, b);
  if (kind == clang::BO_LE) return !opaque(clang::BO_LT, b, a);
  return truth(a.pool().operation(name, {a, b}, {0, 1}));
}

/// `(mulhi(n, magic) + n) >> shift` divides by a constant that the host prepared. Where the two are
/// members of a structure with just one other, that one is taken to be the divisor.
Term magicQuotient(SymbolicThread& thread, Term sum, Term shift) {
  if (thread.multiplierHomes.empty()) return {};
  const Polynomial parts(sum);
  for (const Monomial& monomial : parts.monomials()) {
    const Term high = monomial.term;
    const auto home = thread.multiplierHomes.find(high);
    if (home == thread.multiplierHomes.end() || sum - high != high[0]) continue;
    const Operand object = home->second;
    Terms others;
    for (const clang::FieldDecl* field : object.type->getAsRecordDecl()->fields()) {
      const Term value = thread.term(thread.member(object, *field, nullptr));
      if (value != high[1] && value != shift) others.push_back(value);
    }
    if (others.size() > 1) continue;
    thread.model.assumptions.insert(Assumption::MagicDivision);
    if (others.size() == 1) return div(high[0], others[0]);
  }
  return {};
}

/// As far as `path` compares `value` with constants.
Interval rangeOnPath(Term value, Term path) {
  Interval range = value->range;
  for (const Term test : conjunctsOf(path)) {
    if (!test.is(Op::AtMostZero)) continue;
    if (const auto most = (value - test[0]).constant()) range.high = std::min(range.high, *most);
    if (const auto least = (value + test[0]).constant()) range.low = std::max(range.low, *least);
  }
  return range;
}

/// `n |= n >> 1`, `n |= n >> 2` and so on set all bits below the highest one, which rounds a size
/// up to a power of two, less one. Null unless `result`, which is `a | b`, is the last such step.
Term withLowBitsSet(SymbolicThread& thread, Term result, Term a, Term b, IntegerType type) {
  constexpr int kBitsOfASize = 32;
  if (result.has(kVarying) || result.is(Op::Constant)) return {};
  for (const auto& [bits, shifted] : {std::pair(a, b), std::pair(b, a)}) {
    const auto [first, spread] = thread.spreadBits.lookup_or(bits, std::pair(bits, 1));
    if (shifted != div(normalise(bits, type), std::int64_t{1} << spread)) continue;
    if (2 * spread < kBitsOfASize) {
      thread.spreadBits[result] = {first, 2 * spread};
      return {};
    }
    const Interval size = rangeOnPath(first, thread.run.path);
    const auto lengthOf = [&](std::int64_t n) {
      return std::min<std::int64_t>(llvm::bit_width<std::uint64_t>(std::max<std::int64_t>(n, 0)),
                                    kBitsOfASize);
    };
    const Interval lengths{lengthOf(size.low), lengthOf(size.high)};
    const Symbol* length =
        thread.run.symbolAt(llvm::hash_combine(first.node(), lengths.low, lengths.high),
                            {Role::Operation, "bit length", lengths});
    const Term ones = pow2(thread.pool.apply(length, first)) - 1;
    return size.low >= 0 || first->presumedLow >= 0
               ? ones
               : ite(lt(first, 0), thread.pool.constant(-1), ones);
  }
  return {};
}

Term bitOperation(SymbolicThread& thread, BinaryOperatorKind kind, Term a, Term b,
                  IntegerType type) {
  const Term x = summand(a, type);
  const Term y = summand(b, type);
  Term result = kind == clang::BO_And ? bitAnd(x, y) : bitOr(x, y);
  if (kind == clang::BO_Xor) result = bitXor(x, y);
  if (kind == clang::BO_Or) {
    if (const Term ones = withLowBitsSet(thread, result, a, b, type); ones.exists()) return ones;
  }
  for (const Term size : {sizeBehindMask(x, y), sizeBehindMask(y, x)}) {
    if (!size.exists() || thread.run.rehearsing ||
        llvm::is_contained(thread.model.maskedSizes, size))
      continue;
    if (!size.has(kVarying) && !size.is(Op::Pow2)) thread.model.maskedSizes.push_back(size);
  }
  for (const Term operand : {a, b}) {
    if (operand.has(kData) && operand != result) thread.memory.noteBitOperation(result, operand);
  }
  return result;
}

/// Terms cannot hold all 64-bit numbers, so these operations are done on the bits. Null for others.
Term onWideConstants(BinaryOperatorKind kind, Term a, Term b, IntegerType type) {
  constexpr unsigned kBits = 64;
  if (type.bits != kBits || !a.is(Op::Constant) || !b.is(Op::Constant)) return {};
  const auto numberOf = [&](Term t) {
    return llvm::APSInt(llvm::APInt(kBits, t->value), !type.isSigned);
  };
  const llvm::APSInt x = numberOf(a);
  const llvm::APSInt y = numberOf(b);
  TermPool& pool = a.pool();
  if (BinaryOperator::isComparisonOp(kind))
    return compare(kind, pool.constant(llvm::APSInt::compareValues(x, y)), pool.constant(0));
  if (BinaryOperator::isShiftOp(kind) && y.ult(kBits)) {
    const auto count = static_cast<unsigned>(b->value);
    return pool.constant((kind == clang::BO_Shl ? x << count : x >> count).getSExtValue());
  }
  if ((kind == clang::BO_Div || kind == clang::BO_Rem) && !y.isZero())
    return pool.constant((kind == clang::BO_Div ? x / y : x % y).getSExtValue());
  return {};
}

Term compareIntegers(BinaryOperatorKind kind, Term a, Term b, IntegerType type) {
  if (!BinaryOperator::isEqualityOp(kind) || a.is(Op::Constant) || b.is(Op::Constant)) {
    a = normalise(a, type);
    b = normalise(b, type);
  }
  const Term result = compare(kind, a, b);
  return result.is(Op::Constant) && mayTestWrap(a, b, type)
             ? compare(kind, wrap(a, type), wrap(b, type))
             : result;
}

Term integerOperation(SymbolicThread& thread, BinaryOperatorKind kind, Term a, Term b,
                      IntegerType type) {
  if (const Term exact = onWideConstants(kind, a, b, type); exact.exists()) return exact;
  if (BinaryOperator::isComparisonOp(kind)) return compareIntegers(kind, a, b, type);
  if (BinaryOperator::isShiftOp(kind) && b.has(kPlaceholder)) thread.run.wantsUnrolling = true;
  switch (kind) {
    case clang::BO_Add:
      return summand(a, type) + summand(b, type);
    case clang::BO_Sub:
      return differenceOrRemainder(a, summand(b, type));
    case clang::BO_Mul:
      return summand(a, type) * summand(b, type);
    case clang::BO_Div:
      return quotient(a, b, type);
    case clang::BO_Rem:
      return remainder(a, b, type);
    case clang::BO_Shl:
      return a * pow2(b);
    case clang::BO_Shr: {
      const Term magic = magicQuotient(thread, a, b);
      return magic.exists() ? magic : div(normalise(a, type), pow2(b));
    }
    default:
      return BinaryOperator::isBitwiseOp(kind) ? bitOperation(thread, kind, a, b, type)
                                               : opaque(kind, a, b);
  }
}

/// With a NaN, `a <= b` fails as well as `a > b`.
Term unlessNan(Term comparison, Term a, Term b) {
  for (const Term operand : {a, b}) {
    if (!operand.is(Op::Constant))
      comparison = comparison && !truth(a.pool().operation("isnan", {operand}, {0, 1}));
  }
  return comparison;
}

Term floatOperation(SymbolicThread& thread, BinaryOperatorKind kind, const Operand& left,
                    const Operand& right) {
  const Term a = thread.term(left);
  const Term b = thread.term(right);
  const auto x = thread.fractions.of(a, left.type);
  const auto y = x ? thread.fractions.of(b, right.type) : std::nullopt;
  if (y && BinaryOperator::isComparisonOp(kind))
    return compare(kind, x->numerator * y->denominator, y->numerator * x->denominator);
  const Term result = opaque(kind, a, b);
  if (kind == clang::BO_LE || kind == clang::BO_GE) return unlessNan(result, a, b);
  if (y) thread.fractions.noteOperation(result, kind, *x, *y);
  return result;
}

/// The address of a variable, a function or a literal is never null.
Term isNonZero(Term value, const KernelModel& model) {
  if (value.is(Role::Address) && !model.objects[value->symbol->index].assumedDistinct)
    return model.pool->boolean(true);
  const auto isNamed = [&](Term side) {
    return side.is(Role::Address) && isNonZero(side, model).isTrue();
  };
  if (!value.is(Op::Ite) || !value.has(kAddress)) return truth(value);
  if (isNamed(value[1])) return value[0] || isNonZero(value[2], model);
  return isNamed(value[2]) ? !value[0] || isNonZero(value[1], model) : truth(value);
}

Operand pointerOperation(SymbolicThread& thread, BinaryOperatorKind kind, const Operand& left,
                         const Operand& right, const clang::Expr* source) {
  const Operand& pointer = left.type->isPointerType() ? left : right;
  const std::int64_t stride = thread.types.sizeOf(pointer.type->getPointeeType());
  const Term a = thread.term(left);
  const Term b = thread.term(right);
  if (BinaryOperator::isEqualityOp(kind) && a.is(Op::Ite) && b.equals(0)) {
    const Term isSet = isNonZero(a, thread.model);
    return thread.scalar(kind == clang::BO_NE ? isSet : !isSet, thread.context.BoolTy, source);
  }
  if (!BinaryOperator::isAdditiveOp(kind))
    return thread.scalar(compare(kind, a, b), thread.context.BoolTy, source);
  if (left.type->isPointerType() && right.type->isPointerType()) {
    return thread.scalar(div(a - b, stride), thread.context.getPointerDiffType(), source);
  }
  const Term steps = (&pointer == &left ? b : a) * (kind == clang::BO_Sub ? -stride : stride);
  const Term start = thread.pointee(pointer, source).address;
  if (const Interval array = thread.memberArrays.lookup(start);
      array.boundedAbove() && !steps.is(Op::Constant))
    thread.memberArrays[start + steps] = array;
  return thread.scalar(start + steps, pointer.type, source);
}

bool isCommutative(BinaryOperatorKind kind) {
  return kind == clang::BO_Add || kind == clang::BO_Mul || BinaryOperator::isBitwiseOp(kind);
}

Term constantConversion(SymbolicThread& thread, Term value, QualType from, QualType to) {
  const auto rounding = llvm::RoundingMode::NearestTiesToEven;
  const clang::ASTContext& context = thread.context;
  if (!value.is(Op::Constant) || !to->isRealFloatingType() || thread.types.sizeOf(to) > 8)
    return {};
  llvm::APFloat number(context.getFloatTypeSemantics(to));
  if (from->isRealFloatingType() && thread.types.sizeOf(from) <= 8) {
    const auto bits = static_cast<unsigned>(context.getTypeSize(from));
    number = llvm::APFloat(context.getFloatTypeSemantics(from),
                           llvm::APInt(64, value->value).trunc(bits));
    bool inexact = false;
    number.convert(context.getFloatTypeSemantics(to), rounding, &inexact);
  } else if (from->isIntegralOrEnumerationType()) {
    number.convertFromAPInt(llvm::APInt(64, value->value), true, rounding);
  } else {
    return {};
  }
  return thread.pool.constant(static_cast<std::int64_t>(number.bitcastToAPInt().getZExtValue()));
}

Term floatConversion(SymbolicThread& thread, Term value, QualType from, QualType to) {
  if (const Term folded = constantConversion(thread, value, from, to); folded.exists())
    return folded;
  const auto fraction = thread.fractions.of(value, from);
  if (fraction && to->isIntegralOrEnumerationType()) return fraction->truncated();
  const std::int64_t size = thread.types.sizeOf(to);
  const Term kinds = thread.pool.constant(size * 2 + (to->isRealFloatingType() ? 0 : 1));
  const Term result = thread.pool.operation("convert", {value, kinds});
  // A float tells the integers apart up to here.
  constexpr std::int64_t kLargestExact = 1 << 24;
  const Interval range = fraction ? fraction->numerator->range : Interval();
  const bool isRounded =
      size == 4 && range.boundedAbove() && range.high > kLargestExact && value.has(kVarying);
  if (fraction && size >= 4 && !isRounded) thread.fractions.note(result, *fraction);
  return result;
}

}  // namespace

Operand applyBinary(SymbolicThread& thread, BinaryOperatorKind kind, const Operand& left,
                    const Operand& right, QualType type, const clang::Expr* source) {
  if (left.type->isPointerType() || right.type->isPointerType()) {
    return pointerOperation(thread, kind, left, right, source);
  }
  const Term a = thread.term(left);
  const Term b = thread.term(right);
  const bool isInteger = Types::isInteger(left.type) && Types::isInteger(right.type);
  if (type->isDependentType() && !isInteger)
    type = Types::isInteger(left.type) ? right.type : left.type;
  Term result =
      isCommutative(kind) ? thread.shuffles.combine(thread.run.keyOf(source), a, b) : Term();
  if (!result.exists()) {
    const IntegerType integer = thread.types.integerOf(left.type);
    result = isInteger ? integerOperation(thread, kind, a, b, integer)
                       : floatOperation(thread, kind, left, right);
    if (isInteger) result = resultOf(result, integer);
  }
  return thread.scalar(result, type, source);
}

Operand convertTo(SymbolicThread& thread, const Operand& value, QualType type) {
  const QualType from = value.type;
  if (type->isVoidType() || type->isRecordType() || value.value.empty()) {
    return {.type = type, .source = value.source, .value = value.value};
  }
  if (type->isDependentType() && !type->isPointerType()) return value;
  const Types& types = thread.types;
  Term term = thread.term(value);
  // A pointer to a whole structure reaches past the array that the structure starts with.
  if (from->isPointerType() && type->isPointerType() && from->getPointeeType()->isRecordType()) {
    const Interval array = thread.memberArrays.lookup(term);
    if (array.boundedAbove() && types.sizeOf(from->getPointeeType()) > array.high - array.low)
      thread.memberArrays.erase(term);
  }
  const auto isNumber = [](QualType t) {
    return Types::isInteger(t) || t->isPointerType() || t->isNullPtrType();
  };
  if (type->isBooleanType()) {
    term = conditionOf(thread, value);
  } else if (isNumber(from) && isNumber(type)) {
    term = convert(term, types.integerOf(from), types.integerOf(type));
  } else if (!thread.context.hasSameUnqualifiedType(from, type)) {
    term = floatConversion(thread, term, from, type);
  }
  Operand result = thread.scalar(term, type, value.source);
  result.inBounds = value.inBounds;
  return result;
}

Term conditionOf(SymbolicThread& thread, const Operand& value) {
  return thread.shuffles.settle(isNonZero(thread.term(value), thread.model));
}

}  // namespace crl
