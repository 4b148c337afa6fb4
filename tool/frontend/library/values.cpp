#include <clang/AST/ExprCXX.h>

#include <numeric>

#include "frontend/library/effects.h"
#include "frontend/library/ids.h"
#include "model/arithmetic.h"

namespace crl::effects {
namespace {

constexpr const char* kHighProduct = "multiply-high";

/// The sum of the weights of the bits that are set, where the argument is a small number.
Operand weighBits(LibraryCall& call, llvm::function_ref<std::int64_t(int)> weightOf) {
  // Each bit adds a quotient and a remainder to the queries, so only twelve are spelled out.
  constexpr std::int64_t kLargestNumber = 4095;
  const Term number = call.term(0);
  if (!number->range.within({0, kLargestNumber}) || number.has(kData)) return pure(call);
  Term sum = call.thread.pool.constant(0);
  for (int bit = 0; number->range.high >> bit != 0; ++bit)
    sum = sum + mod(div(number, std::int64_t{1} << bit), 2) * weightOf(bit);
  return call.result(sum);
}

}  // namespace

Operand firstArgument(LibraryCall& call) {
  // With three arguments, `move` is the algorithm.
  if (call.arguments.empty() || (call.arguments.size() != 1 && call.name == "move"))
    return unknown(call);
  return call.type->isReferenceType() ? call.arguments[0] : call.result(call.term(0));
}

Operand addressOf(LibraryCall& call) {
  return call.arguments.empty() ? unknown(call)
                                : call.result(call.thread.addressOf(call.arguments[0]));
}

Operand allocate(LibraryCall& call) {
  if (call.thread.run.onHost) return unknown(call);
  const Term address = call.thread.memory.allocateOnHeap(call.expression);
  if (call.arguments.size() == 1) return call.result(address);
  const Operand result = call.pointee(0);
  call.assign(result, address);
  return ignore(call);
}

Operand makeVector(LibraryCall& call) {
  SymbolicThread& thread = call.thread;
  const auto count = static_cast<std::int64_t>(call.arguments.size());
  if (count == 0 || !call.type->isRecordType()) return pure(call);
  const std::int64_t size = thread.types.sizeOf(call.type) / count;
  Operand vector = call.nothing();
  for (std::int64_t i = 0; i < count; ++i) vector.value.push_back({i * size, size, call.term(i)});
  return vector;
}

Operand multiply(LibraryCall& call) {
  const auto lowBits = [&](Term factor) {
    constexpr std::int64_t kModulus = std::int64_t{1} << 24;
    // Sizes that the code leaves open are taken to be small enough, as for any index.
    const bool isOpen = factor.has(kParameter | kData | kPlaceholder) ||
                        !factor->range.boundedAbove() ||
                        (factor.has(kBlock) && !call.thread.model.blocksPerGrid().is(Op::Constant));
    const std::int64_t low = call.name == "__mul24" ? -kModulus / 2 : 0;
    return isOpen || factor->range.high < low + kModulus ? factor
                                                         : mod(factor - low, kModulus) + low;
  };
  return call.result(lowBits(call.term(0)) * lowBits(call.term(1)));
}

Operand multiplyHigh(LibraryCall& call) {
  return call.result(
      call.thread.pool.operation(kHighProduct, {call.term(0), call.term(1)}, Interval::atLeast(0)));
}

bool isHighProduct(Term term) {
  return term.is(Role::Operation) && term->symbol->name == kHighProduct;
}

Operand countBits(LibraryCall& call) {
  const Term votes = call.thread.shuffles.countVotes(call.term(0));
  return votes.exists() ? call.result(votes) : weighBits(call, [](int) { return 1; });
}

Operand reverseBits(LibraryCall& call) {
  return weighBits(call, [](int bit) { return std::int64_t{1} << (31 - bit); });
}

Operand absolute(LibraryCall& call) {
  if (call.arguments.size() != 1 || !Types::isInteger(call.arguments[0].type)) return pure(call);
  const Term value = call.term(0);
  return call.result(maximum(value, -value));
}

/// With a constant, as where a size chooses the widest vector that divides it.
Operand commonDivisor(LibraryCall& call) {
  // Its divisors are tried one by one.
  constexpr std::int64_t kLargestConstant = 1024;
  if (call.arguments.size() != 2) return unknown(call);
  Term size = call.term(0);
  Term constant = call.term(1);
  if (size.is(Op::Constant)) std::swap(size, constant);
  if (size.is(Op::Constant))
    return call.result(size.pool().constant(std::gcd(size->value, constant->value)));
  if (!constant.is(Op::Constant) || !constant->range.within({1, kLargestConstant}))
    return pure(call);
  Term greatest = size.pool().constant(1);
  for (std::int64_t divisor = 2; divisor <= constant->value; ++divisor) {
    if (constant->value % divisor == 0)
      greatest = ite(eq(mod(size, divisor), 0), size.pool().constant(divisor), greatest);
  }
  return call.result(greatest);
}

Operand commutative(LibraryCall& call) {
  if (call.arguments.size() != 2 || call.self) return pure(call);
  SymbolicThread& thread = call.thread;
  call.type = call.type.getNonReferenceType();
  for (Operand& argument : call.arguments) argument = thread.load(argument);
  const Term agreed = thread.shuffles.combine(call.key(), call.term(0), call.term(1));
  return agreed.exists() ? call.result(agreed) : pure(call);
}

Operand extreme(LibraryCall& call) {
  const auto isInteger = [](const Operand& argument) { return Types::isInteger(argument.type); };
  if (call.arguments.size() != 2) return unknown(call);
  if (!llvm::all_of(call.arguments, isInteger)) return floatExtreme(call);
  SymbolicThread& thread = call.thread;
  call.type = call.type.getNonReferenceType();
  const IntegerType type = thread.types.integerOf(call.type);
  const Term a = normalise(call.term(0), type);
  const Term b = normalise(call.term(1), type);
  if (const Term agreed = thread.shuffles.combine(call.key(), a, b); agreed.exists())
    return call.result(agreed);
  return call.result(call.variant == kDown ? minimum(a, b) : maximum(a, b));
}

Operand assume(LibraryCall& call) {
  call.thread.run.require(truth(call.term(0)));
  return call.nothing();
}

Operand indices(LibraryCall& call) {
  return call.result(indicesOf(call.thread, static_cast<IdVector>(call.variant)));
}

Operand extents(LibraryCall& call) {
  return call.result(extentsOf(call.thread, static_cast<IdVector>(call.variant)));
}

Operand rank(LibraryCall& call) {
  return call.result(rankOf(call.thread, static_cast<IdVector>(call.variant)));
}

Operand count(LibraryCall& call) {
  return call.result(countOf(call.thread, static_cast<IdVector>(call.variant)));
}

Operand readRegister(LibraryCall& call) {
  std::string name = llvm::StringRef(call.name).split("sreg_").second.str();
  if (name.size() > 2 && name[name.size() - 2] == '_') name[name.size() - 2] = '.';
  return call.result(specialRegister(call.thread, name, call.key()));
}

Operand readClock(LibraryCall& call) {
  return call.thread.run.onHost ? unknown(call) : call.result(timeAt(call.thread, call.key()));
}

Operand mapToBlock(LibraryCall& call) {
  return call.result(inAnotherBlock(call.thread, call.pointee(0).address, call.key()));
}

Operand sameObject(LibraryCall& call) {
  if (!call.self) return unknown(call);
  return SymbolicThread::place(call.thread.addressOf(*call.self), call.type.getNonReferenceType(),
                               call.expression);
}

Operand laneId(LibraryCall& call) { return call.result(call.thread.lane()); }

}  // namespace crl::effects
