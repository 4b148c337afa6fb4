#include <clang/AST/Attr.h>

#include "frontend/lowering/interpreter.h"
#include "frontend/machine/operators.h"
#include "model/arithmetic.h"

namespace crl {

void Interpreter::launch(Term kernel, Launch launch,
                         llvm::function_ref<Value(const clang::ParmVarDecl&, unsigned)> argument) {
  if (!run_.onHost || run_.rehearsing) return;
  for (const Target& target : targetsOf(kernel)) {
    const clang::FunctionDecl* function =
        target.base.exists() ? machine_.functionAt(target.base) : nullptr;
    launch.kernel = function != nullptr ? function->getDefinition() : nullptr;
    launch.path = run_.path && target.condition;
    if (launch.kernel == nullptr || launch.path.isFalse()) continue;
    launch.arguments.clear();
    for (const auto [index, parameter] : llvm::enumerate(launch.kernel->parameters())) {
      launch.arguments.push_back(argument(*parameter, index));
    }
    hooks_.launch(launch);
  }
}

Operand Interpreter::VisitCUDAKernelCallExpr(const clang::CUDAKernelCallExpr* call) {
  const clang::CallExpr* configuration = call->getConfig();
  if (configuration == nullptr) return {};
  // In a function that device code could call, two other arguments come first.
  const auto isShape = [](const clang::Expr* argument) {
    return recordName(argument->getType()) == "dim3";
  };
  llvm::SmallVector<const clang::Expr*, 2> shapes;
  llvm::copy_if(configuration->arguments(), std::back_inserter(shapes), isShape);
  Launch details{.call = call};
  if (shapes.size() == 2) {
    details.grid = valueOf(shapes[0]).value;
    details.block = valueOf(shapes[1]).value;
  }
  std::vector<Value> arguments;
  for (const clang::Expr* argument : call->arguments())
    arguments.push_back(valueOf(argument).value);
  launch(machine_.term(evaluate(call->getCallee())), std::move(details),
         [&](const clang::ParmVarDecl&, unsigned index) {
           return index < arguments.size() ? arguments[index] : Value();
         });
  return {};
}

bool Interpreter::launchThroughRuntime(LibraryCall& call) {
  const bool isConfigured = call.name == "cudaLaunchKernelEx" || call.name == "cudaLaunchKernelExC";
  const bool isPlain =
      call.name == "cudaLaunchKernel" || call.name == "cudaLaunchCooperativeKernel";
  if ((!isConfigured && !isPlain) || call.arguments.size() < (isPlain ? 4 : 2)) return false;
  Launch details{.call = call.expression};
  if (isPlain) {
    details.grid = machine_.load(call.arguments[1]).value;
    details.block = machine_.load(call.arguments[2]).value;
  } else {
    constexpr std::int64_t kDim3Size = 12;  // The configuration starts with the two shapes.
    const Value configuration = machine_.load(call.pointee(0)).value;
    details.grid = slice(configuration, 0, kDim3Size);
    details.block = slice(configuration, kDim3Size, kDim3Size);
  }
  const auto argument = [&](const clang::ParmVarDecl& parameter, unsigned index) {
    if (call.name == "cudaLaunchKernelEx") {
      if (index + 2 >= call.arguments.size()) return Value();
      const Operand value = machine_.load(call.arguments[index + 2]);
      const bool converts = value.type->isRecordType() != parameter.getType()->isRecordType();
      return converts ? Value() : convertTo(machine_, value, parameter.getType()).value;
    }
    Operand slot = call.pointee(isPlain ? 3 : 2);
    slot.address = slot.address + machine_.types.sizeOf(slot.type) * index;
    return machine_.load(Machine::place(machine_.term(slot), parameter.getType(), call.expression))
        .value;
  };
  launch(call.term(isPlain ? 0 : 1), std::move(details), argument);
  return true;
}

}  // namespace crl
