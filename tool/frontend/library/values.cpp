#include <clang/AST/ExprCXX.h>

#include "frontend/library/effects.h"
#include "frontend/library/reach.h"
#include "model/arithmetic.h"

namespace crl::effects {
namespace {

constexpr const char* kHighProduct = "multiply-high";

void touch(LibraryCall& call, const Reach& reach, const std::string& reason, unsigned ordinal) {
  Request request = call.machine.request(reach.place, call.expression);
  request.key = call.key(ordinal);
  request.writes = reach.isWritable;
  if (!reach.isWhole && !reach.place.type->isPointerType()) request.width = 0;
  call.machine.memory.touch(request, reason);
}

std::string reasonFor(const LibraryCall& call) {
  return call.name.empty() ? "a call that could not be resolved" : "a call of '" + call.name + "'";
}

/// Applies an uninterpreted function to the arguments. It also gives what the call changes.
Operand applyOpaque(LibraryCall& call, Terms inputs) {
  Machine& machine = call.machine;
  const auto reach = reachOf(call);
  const bool assigns = call.name == "operator=";
  for (const Operand& argument : call.arguments) {
    if (!argument.isPlace() || argument.type->isPointerType())
      inputs.push_back(machine.term(argument));
  }
  if (call.self && !call.self->isPlace()) inputs.push_back(machine.term(*call.self));
  for (const auto [index, target] : llvm::enumerate(reach)) {
    if (!target.isWhole && !machine.memory.isPrivate(target.place.address)) {
      touch(call, target, reasonFor(call), 16 + index);
    } else if (!assigns || index > 0) {
      const Operand value = machine.load(target.place);
      if (!value.value.empty()) inputs.push_back(machine.term(value));
    }
  }
  const auto applied = [&](std::size_t output, clang::QualType type) {
    Terms arguments = inputs;
    arguments.push_back(
        machine.pool.constant(static_cast<std::int64_t>(output) * 64 + machine.types.sizeOf(type)));
    return machine.pool.operation(call.name, arguments);
  };
  for (const auto [index, target] : llvm::enumerate(reach)) {
    if (!target.isWritable || (!target.isWhole && !machine.memory.isPrivate(target.place.address)))
      continue;
    const clang::QualType type = target.place.type;
    machine.store(target.place, machine.scalar(applied(index + 1, type), type).value,
                  call.expression);
  }
  if (call.type->isReferenceType()) {
    const bool isOperator = llvm::StringRef(call.name).ends_with("=") ||
                            call.name == "operator++" || call.name == "operator--";
    return isOperator && !reach.empty()
               ? reach[0].place
               : machine.unknown(call.expression, call.type, reasonFor(call));
  }
  return call.type->isVoidType() ? call.nothing() : call.result(applied(0, call.type));
}

/// The sum of the weights of the bits that are set, where the argument is a small number.
Operand weighBits(LibraryCall& call, llvm::function_ref<std::int64_t(int)> weightOf) {
  constexpr std::int64_t kLargestNumber = 4095;
  const Term number = call.term(0);
  if (!number->range.within({0, kLargestNumber}) || number.has(kData)) return pure(call);
  Term sum = call.machine.pool.constant(0);
  for (int bit = 0; number->range.high >> bit != 0; ++bit)
    sum = sum + mod(div(number, std::int64_t{1} << bit), 2) * weightOf(bit);
  return call.result(sum);
}

}  // namespace

Operand ignore(LibraryCall& call) {
  return call.machine.unknown(call.expression, call.type, reasonFor(call));
}

Operand pure(LibraryCall& call) { return applyOpaque(call, {}); }

Operand fetch(LibraryCall& call) {
  const Symbol symbol{.role = Role::Operation, .name = "texture", .traits = kData};
  return applyOpaque(call, {call.machine.pool.apply(call.machine.run.symbolAt(0, symbol))});
}

Operand unknown(LibraryCall& call) {
  const auto reach = reachOf(call);
  for (const auto [index, target] : llvm::enumerate(reach))
    touch(call, target, reasonFor(call), 16 + index);
  // A host function that only looks at its arguments tells the same each time.
  const bool isQuery = call.machine.run.onHost && call.type->isIntegerType() && !reach.empty() &&
                       llvm::none_of(reach, [](const Reach& r) { return r.isWritable; });
  if (!isQuery) return ignore(call);
  Terms inputs;
  for (const Operand& argument : call.arguments) inputs.push_back(call.machine.term(argument));
  if (call.self) inputs.push_back(call.machine.term(*call.self));
  return call.result(call.machine.pool.operation(call.name, inputs));
}

Operand unknownCollective(LibraryCall& call) {
  Machine& machine = call.machine;
  Sync wait;
  wait.kind = SyncKind::Wait;
  wait.count = -1;
  machine.run.synchronise(wait);
  machine.possibleBarrier(call.expression, reasonFor(call));
  return unknown(call);
}

Operand firstArgument(LibraryCall& call) {
  if (call.arguments.size() != 1 && call.type->isReferenceType()) return unknown(call);
  if (call.arguments.empty()) return unknown(call);
  return call.type->isReferenceType() ? call.arguments[0] : call.result(call.term(0));
}

Operand addressOf(LibraryCall& call) {
  return call.arguments.empty() ? unknown(call)
                                : call.result(call.machine.addressOf(call.arguments[0]));
}

Operand allocate(LibraryCall& call) {
  if (call.machine.run.onHost) return unknown(call);
  const Term address = call.machine.memory.allocateOnHeap(call.expression);
  if (call.arguments.size() == 1) return call.result(address);
  const Operand result = call.pointee(0);
  call.machine.store(result, call.machine.scalar(address, result.type).value, call.expression);
  return ignore(call);
}

Operand makeVector(LibraryCall& call) {
  Machine& machine = call.machine;
  const auto count = static_cast<std::int64_t>(call.arguments.size());
  if (count == 0 || !call.type->isRecordType()) return pure(call);
  const std::int64_t size = machine.types.sizeOf(call.type) / count;
  Operand vector = call.nothing();
  for (std::int64_t i = 0; i < count; ++i) vector.value.push_back({i * size, size, call.term(i)});
  return vector;
}

Operand multiply(LibraryCall& call) { return call.result(call.term(0) * call.term(1)); }

Operand multiplyHigh(LibraryCall& call) {
  return call.result(call.machine.pool.operation(kHighProduct, {call.term(0), call.term(1)},
                                                 Interval::atLeast(0)));
}

bool isHighProduct(Term term) {
  return term.is(Role::Operation) && term->symbol->name == kHighProduct;
}

Operand countBits(LibraryCall& call) {
  const Term votes = call.machine.shuffles.countVotes(call.term(0));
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

Operand commutative(LibraryCall& call) {
  if (call.arguments.size() != 2 || call.self) return pure(call);
  Machine& machine = call.machine;
  call.type = call.type.getNonReferenceType();
  for (Operand& argument : call.arguments) argument = machine.load(argument);
  const Term agreed = machine.shuffles.combine(call.key(), call.term(0), call.term(1));
  return agreed.exists() ? call.result(agreed) : pure(call);
}

Operand extreme(LibraryCall& call) {
  const auto isInteger = [](const Operand& argument) { return Types::isInteger(argument.type); };
  if (call.arguments.size() != 2) return unknown(call);
  if (!llvm::all_of(call.arguments, isInteger)) return floatExtreme(call);
  Machine& machine = call.machine;
  call.type = call.type.getNonReferenceType();
  const IntegerType type = machine.types.integerOf(call.type);
  const Term a = normalise(call.term(0), type);
  const Term b = normalise(call.term(1), type);
  if (const Term agreed = machine.shuffles.combine(call.key(), a, b); agreed.exists())
    return call.result(agreed);
  return call.result(call.variant == 0 ? minimum(a, b) : maximum(a, b));
}

Operand assume(LibraryCall& call) {
  call.machine.run.require(truth(call.term(0)));
  return call.nothing();
}

Term builtIn(Machine& machine, int which, int axis) {
  if (machine.run.onHost) return machine.run.unknown(which * 8 + axis * 2 + 2, "a thread's id");
  if (which < 2) return which == 0 ? machine.threadIdx(axis) : machine.blockIdx(axis);
  return (which == 2 ? machine.model.blockDim : machine.model.gridDim)[axis];
}

Operand builtInVector(LibraryCall& call) {
  // An axis counts as used once its member is read.
  const KernelModel& model = call.machine.model;
  const std::array vectors{&model.threadIdx, &model.blockIdx, &model.blockDim, &model.gridDim};
  Operand vector = call.nothing();
  for (std::int64_t axis = 0; axis < 3 && !call.machine.run.onHost; ++axis) {
    vector.value.push_back({axis * 4, 4, (*vectors[call.variant])[axis]});
  }
  return vector;
}

Operand sameObject(LibraryCall& call) {
  if (!call.self) return unknown(call);
  return Machine::place(call.machine.addressOf(*call.self), call.type.getNonReferenceType(),
                        call.expression);
}

Operand threadRank(LibraryCall& call) {
  call.machine.threadIdx(0);
  return call.result(call.machine.model.linearThread());
}

Operand laneId(LibraryCall& call) {
  call.machine.threadIdx(0);
  return call.result(mod(call.machine.model.linearThread(), kWarpSize));
}

}  // namespace crl::effects
