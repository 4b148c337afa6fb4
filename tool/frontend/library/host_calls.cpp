#include "frontend/library/host_calls.h"

#include <clang/AST/ExprCXX.h>

#include "frontend/library/library_table.h"
#include "frontend/library/reach.h"

namespace crl::effects {
namespace {

/// A value that this call gives anew each time.
Term freshValue(LibraryCall& call, unsigned ordinal, const std::string& reason, Interval range) {
  Run& run = call.thread.run;
  const Symbol symbol{.role = Role::Unknown,
                      .name = reason,
                      .range = range,
                      .isDerived = takesSize(call),
                      .isIndirect = call.callee != nullptr};
  return run.pool.apply(run.symbolAt(call.key(ordinal), symbol), run.instanceOf({}));
}

bool asksForWarpSize(LibraryCall& call) {
  constexpr std::int64_t kWarpSizeAttribute = 10;  // In the runtime's enum and in the driver's.
  return (call.name == "cudaDeviceGetAttribute" || call.name == "cuDeviceGetAttribute") &&
         call.arguments.size() == 3 && call.term(1).equals(kWarpSizeAttribute);
}

}  // namespace

bool takesSize(LibraryCall& call) {
  return llvm::any_of(call.arguments, [&](const Operand& argument) {
    return !argument.isPlace() && argument.type->isArithmeticType() &&
           !call.thread.term(argument).is(Op::Constant);
  });
}

Term askFunction(LibraryCall& call, llvm::StringRef name, llvm::ArrayRef<Term> inputs) {
  const Symbol symbol{.role = Role::Operation,
                      .name = name.str(),
                      .isDerived = takesSize(call),
                      .isIndirect = true};
  const StepKey key = llvm::hash_combine(name, inputs.size(), symbol.isDerived);
  return call.thread.pool.apply(call.thread.run.symbolAt(key, symbol), inputs);
}

Operand callOnHost(LibraryCall& call, const std::string& reason) {
  SymbolicThread& thread = call.thread;
  // Whichever method a virtual call runs, it is of the same kind.
  if (const auto* member = llvm::dyn_cast<clang::CXXMemberCallExpr>(call.expression);
      member != nullptr && call.callee == nullptr)
    call.callee = member->getDirectCallee();
  if (call.callee != nullptr) {
    if (auto result = callGetter(call)) return *result;
  }
  const bool isLibrary = call.callee != nullptr && isLibraryFunction(*call.callee);
  if (isLibrary && callMemoryFunction(call))
    return thread.unknown(call.expression, call.type, reason);
  if (isLibrary && asksForWarpSize(call)) {
    call.assign(call.pointee(0), thread.pool.constant(kWarpSize));
    return thread.unknown(call.expression, call.type, reason);
  }
  const auto reach = reachOf(call);
  // A function that only looks at its arguments tells the same each time.
  if (call.type->isIntegerType() && !reach.empty() &&
      llvm::none_of(reach, [](const Reach& r) { return r.isWritable; })) {
    Terms inputs;
    for (const Operand& argument : call.arguments) inputs.push_back(thread.term(argument));
    if (call.self) inputs.push_back(thread.term(*call.self));
    return call.result(askFunction(call, call.name, inputs));
  }
  const bool isCall = llvm::isa<clang::CallExpr>(call.expression);
  const llvm::StringRef name = call.name;
  if (isCall && (!isLibrary || name.starts_with("cudaGraphLaunch")))
    thread.buffers.forgetLeftovers();
  for (const Operand& argument : call.arguments) {
    // A pointer of Thrust's is a structure.
    const Value value = argument.isPlace() && !isLibrary ? Value() : thread.load(argument).value;
    if (value.size() == 1 && value[0].term.has(kAddress))
      thread.buffers.forgetIfFollowed(value[0].term);
  }
  for (const auto [index, target] : llvm::enumerate(reach)) {
    if (!target.isWritable) continue;
    AccessRequest request = thread.request(target.place, call.expression);
    request.writes = true;
    if (!target.isWhole && !target.place.type->isPointerType()) request.width = 0;
    thread.memory.touch(request, reason, freshValue(call, 16 + index, reason, {}));
  }
  if (call.type->isVoidType() || call.type->isReferenceType())
    return thread.unknown(call.expression, call.type, reason);
  return call.result(freshValue(call, 0, reason, thread.types.rangeOf(call.type)));
}

}  // namespace crl::effects
