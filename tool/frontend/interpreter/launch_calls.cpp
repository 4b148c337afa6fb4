#include <clang/AST/Attr.h>

#include "frontend/interpreter/interpreter.h"
#include "frontend/interpreter/launch_starts.h"
#include "frontend/thread/operators.h"
#include "model/arithmetic.h"

namespace crl {
namespace {

/// A helper that returns a configuration together with its attributes builds both in its caller's
/// object. The run has copied them there instead, so `attributes` still leads to the original.
Term besideConfiguration(const SymbolicThread& thread, Term attributes, Term configuration) {
  const auto from = targetsOf(attributes);
  const auto to = targetsOf(configuration);
  const auto isVariable = [&](llvm::ArrayRef<Target> targets) {
    return targets.size() == 1 && targets[0].base.exists() &&
           thread.model.objects[targets[0].object()].space == Space::Local;
  };
  const Locals& locals = thread.run.locals;
  const bool isCopied = isVariable(from) && isVariable(to) && !locals.isLive(from[0].object()) &&
                        locals.sizeOf(from[0].object()) == locals.sizeOf(to[0].object());
  return isCopied ? to[0].base + from[0].offset : attributes;
}

}  // namespace

void Interpreter::launch(Term kernel, Launch launch,
                         llvm::function_ref<Value(const clang::ParmVarDecl&, unsigned)> argument) {
  if (!run_.onHost) return;
  const auto add = [&](const clang::FunctionDecl& function, Launch one) {
    one.kernel = function.getDefinition();
    if (one.kernel == nullptr && hooks_.leadsToLaunch(function))
      one.kernel = function.getCanonicalDecl();
    if (one.kernel == nullptr) return;
    for (const auto [index, parameter] : llvm::enumerate(one.kernel->parameters()))
      one.arguments.push_back(argument ? argument(*parameter, index) : Value());
    one.hasStandIns |= hasStandIns_;
    one.starts = startLaunch(thread_, *one.kernel, one.arguments,
                             hooks_.helpers->globalsChangedBy(*one.kernel).getArrayRef());
    if (!run_.rehearsing) hooks_.launch(std::move(one));
  };
  const auto* call = llvm::dyn_cast<clang::CallExpr>(launch.call);
  for (const Target& target : targetsOf(kernel)) {
    launch.path = run_.path && target.condition;
    if (launch.path.isFalse()) continue;
    if (const auto* function = target.base.exists() ? thread_.functionAt(target.base) : nullptr) {
      coverage_.calledThroughPointer.insert(function->getCanonicalDecl());
      add(*function, launch);
    } else if (call != nullptr && launch.standing == Launch::kSeen) {
      Launch possible = launch;
      possible.standing = Launch::kPossible;
      for (const clang::FunctionDecl* candidate : hooks_.candidates(*call))
        add(*candidate, possible);
    }
  }
}

Operand Interpreter::VisitCUDAKernelCallExpr(const clang::CUDAKernelCallExpr* call) {
  const clang::CallExpr* configuration = call->getConfig();
  if (configuration == nullptr) return {};
  // In a function that device code could call, two other arguments come first.
  const auto isShape = [](const clang::Expr* argument) {
    return recordName(argument->getType()) == "dim3";
  };
  llvm::SmallVector<Value, 2> shapes;
  Launch details{.call = call};
  for (const clang::Expr* argument : configuration->arguments()) {
    Operand setting = valueOf(argument);
    if (isShape(argument)) {
      shapes.push_back(std::move(setting.value));
    } else {
      details.stream = std::move(setting);  // It comes last.
      details.stream.source = argument;
    }
  }
  if (shapes.size() == 2) {
    details.grid = shapes[0];
    details.block = shapes[1];
  }
  std::vector<Value> arguments;
  for (const clang::Expr* argument : call->arguments())
    arguments.push_back(valueOf(argument).value);
  launch(thread_.term(evaluate(call->getCallee())), std::move(details),
         [&](const clang::ParmVarDecl&, unsigned index) {
           return index < arguments.size() ? arguments[index] : Value();
         });
  return {};
}

/// Reads the stream and the attributes from a `cudaLaunchConfig_t`.
void Interpreter::takeAttributes(const Operand& configuration, Launch& launch) {
  constexpr std::int64_t kClusterDimension = 4;
  constexpr std::int64_t kProgrammaticStreamSerialization = 6;
  constexpr std::int64_t kMostAttributes = 32;  // The runtime has fewer kinds.
  const auto member = [&](const Operand& object, llvm::StringRef name) {
    return unresolvedMember(object, &thread_.context.Idents.get(name), nullptr);
  };
  launch.stream = thread_.load(member(configuration, "stream"));
  Operand attribute = thread_.pointee(member(configuration, "attrs"), nullptr);
  attribute.address = besideConfiguration(thread_, attribute.address, configuration.address);
  // An attribute that only some runs count is there in those runs.
  const Interval count = thread_.term(member(configuration, "numAttrs"))->range;
  for (std::int64_t i = 0; count.within({0, kMostAttributes}) && i < count.high; ++i) {
    Operand allowed = member(attribute, "val");
    allowed.type = thread_.context.IntTy;
    launch.mayStartEarly |=
        thread_.term(member(attribute, "id")).equals(kProgrammaticStreamSerialization) &&
        !thread_.term(allowed).isFalse();
    if (i < count.low && thread_.term(member(attribute, "id")).equals(kClusterDimension)) {
      Dim3 extents;
      for (std::int64_t& extent : extents) {
        extent = thread_.term(allowed).constant().value_or(0);
        allowed.address = allowed.address + thread_.types.sizeOf(allowed.type);
      }
      if (std::ranges::min(extents) > 0) launch.cluster = extents;
    }
    attribute.address = attribute.address + thread_.types.sizeOf(attribute.type);
  }
}

bool Interpreter::launchThroughRuntime(LibraryCall& call) {
  constexpr std::int64_t kDim3Size = 12;
  const clang::QualType addresses = thread_.context.getPointerType(thread_.context.VoidPtrTy);
  Launch details{.call = call.expression};
  const auto takeShapes = [&](const Value& configuration, std::int64_t offset) {
    details.grid = slice(configuration, offset, kDim3Size);
    details.block = slice(configuration, offset + kDim3Size, kDim3Size);
  };
  const auto termAt = [&](const Value& value, std::int64_t offset) {
    return thread_.term({.type = addresses,
                         .source = call.expression,
                         .value = slice(value, offset, kPointerSize)});
  };
  Term kernel;
  Term table;  // Of the arguments' addresses, unless they are passed as they are.
  if ((call.name == "cudaLaunchKernel" || call.name == "cudaLaunchCooperativeKernel") &&
      call.arguments.size() >= 4) {
    details.grid = thread_.load(call.arguments[1]).value;
    details.block = thread_.load(call.arguments[2]).value;
    kernel = call.term(0);
    table = call.term(3);
    if (call.arguments.size() > 5) details.stream = call.arguments[5];
  } else if (call.name == "cudaLaunchKernelEx" || call.name == "cudaLaunchKernelExC") {
    takeShapes(thread_.load(call.pointee(0)).value, 0);
    takeAttributes(call.pointee(0), details);
    kernel = call.term(1);
    if (call.name == "cudaLaunchKernelExC") table = call.term(2);
  } else if (llvm::StringRef(call.name).starts_with("cudaGraph") && !call.arguments.empty() &&
             recordName(call.arguments.back().type->getPointeeType()) == "cudaKernelNodeParams" &&
             call.arguments.back().type->getPointeeType().isConstQualified()) {
    // The function, the two shapes, the bytes of shared memory, and the table.
    const Value node = thread_.load(call.pointee(call.arguments.size() - 1)).value;
    takeShapes(node, kPointerSize);
    kernel = termAt(node, 0);
    table = termAt(node, 2 * kPointerSize + 2 * kDim3Size);
  } else {
    return false;
  }

  const auto argument = [&](const clang::ParmVarDecl& parameter, unsigned index) {
    if (!table.exists()) {
      if (index + 2 >= call.arguments.size()) return Value();
      const Operand value = thread_.load(call.arguments[index + 2]);
      const bool converts = value.type->isRecordType() != parameter.getType()->isRecordType();
      return converts ? Value() : convertTo(thread_, value, parameter.getType()).value;
    }
    Operand slot = thread_.pointee(thread_.scalar(table, addresses), call.expression);
    slot.address = slot.address + kPointerSize * index;
    return thread_
        .load(SymbolicThread::place(thread_.term(slot), parameter.getType(), call.expression))
        .value;
  };
  launch(kernel, std::move(details), argument);
  return true;
}

}  // namespace crl
