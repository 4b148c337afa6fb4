// Reads from an algorithm's arguments which calls it makes.
#include "frontend/library/functor_calls.h"

#include <clang/AST/DeclTemplate.h>

#include "frontend/census/code.h"
#include "frontend/census/functors.h"
#include "frontend/library/iterators.h"
#include "frontend/library/kokkos.h"

namespace crl {
namespace {

using llvm::StringRef;

StringRef nameOf(const LibraryCall& call, std::size_t index) {
  return index < call.callee->getNumParams() ? call.callee->getParamDecl(index)->getName() : "";
}

/// An algorithm's arguments, by what they are for.
struct Roles {
  std::vector<FunctorArgument> inputs;
  std::optional<FunctorArgument> stencil;
  std::optional<Operand> output;
};

void addElements(SymbolicThread& thread, const Operand& whole, llvm::ArrayRef<Member> members,
                 std::vector<FunctorArgument>& arguments) {
  for (const Member& member : members)
    arguments.push_back({FunctorArgument::kElement, member.of(thread, whole)});
}

Roles rolesOf(LibraryCall& call) {
  SymbolicThread& thread = call.thread;
  Roles roles;
  const bool onlyWrites = call.name == "tabulate" || StringRef(call.name).starts_with("generate");
  for (const auto [index, argument] : llvm::enumerate(call.arguments)) {
    const StringRef name = nameOf(call, index);
    const bool isInput = name.contains("first") || name.starts_with("d_in") || name == "input";
    if (name.empty()) continue;
    if (name == "stencil") {
      roles.stencil = {FunctorArgument::kElement, thread.load(argument)};
    } else if (name == "inputs") {
      addElements(thread, thread.load(argument), tupleElements(thread, argument.type),
                  roles.inputs);
    } else if (isOutput(*call.callee->getParamDecl(index)) || (isInput && onlyWrites)) {
      if (!roles.output) roles.output = thread.load(argument);
    } else if (isInput) {
      roles.inputs.push_back({FunctorArgument::kElement, thread.load(argument)});
    }
  }
  if (call.name == "tabulate" || call.name == "Bulk") {
    const Operand zero = thread.scalar(thread.pool.constant(0), thread.context.LongTy);
    roles.inputs.push_back({FunctorArgument::kIndex, zero});
  }
  return roles;
}

/// Those that call their one functor once for each element, and do no more than store its result.
bool isLoop(StringRef name) {
  return name.starts_with("for_each") || name.starts_with("generate") ||
         name.starts_with("ForEach") ||
         llvm::is_contained({"transform", "tabulate", "Bulk", "Transform"}, name);
}

std::optional<FunctorCalls> callsOf(LibraryCall& call, std::size_t index, const Roles& roles) {
  SymbolicThread& thread = call.thread;
  const StringRef name = nameOf(call, index);
  FunctorCalls calls{.call = call.expression, .functor = thread.load(call.arguments[index])};
  const bool isPredicate = name.contains("pred") || name == "select_op";
  const bool isMapping = isLoop(call.name) || (call.name == "transform_if" && !isPredicate);
  if (isMapping) {
    calls.arguments = roles.inputs;
    calls.output = roles.output;
    calls.isSelective = !isLoop(call.name);
  } else if (name.starts_with("binary") || name.starts_with("comp") ||
             llvm::is_contained({"reduction_op", "scan_op"}, name)) {
    calls.arguments.resize(2);
  } else if (!roles.inputs.empty()) {
    calls.arguments = {isPredicate ? roles.stencil.value_or(roles.inputs[0]) : roles.inputs[0]};
  }
  if (recordName(calls.functor.type) == "zip_function" && calls.arguments.size() == 1) {
    const Operand zip = std::exchange(calls.arguments, {})[0].operand;
    if (iteratorKindOf(zip.type) != IteratorKind::Zip) return std::nullopt;
    addElements(thread, zip, partsOfIterator(thread, zip.type), calls.arguments);
    calls.functor.type = templateArguments(calls.functor.type)[0].getAsType();
  }
  calls.method = callOperatorFor(thread, calls.functor.type, calls.arguments);
  if (calls.method == nullptr) return std::nullopt;
  if (calls.output && !canBind(thread, calls.output->type, calls.method->getReturnType()))
    return std::nullopt;
  const Term one = thread.pool.constant(1);
  calls.counts = {elementCount(call), one, one};
  return calls;
}

}  // namespace

llvm::SmallVector<Operand*, 4> FunctorCalls::inputs() {
  llvm::SmallVector<Operand*, 4> all{&functor};
  for (FunctorArgument& argument : arguments) {
    if (!argument.operand.type.isNull()) all.push_back(&argument.operand);
  }
  if (output) all.push_back(&*output);
  return all;
}

bool isOutput(const clang::ParmVarDecl& parameter) {
  const StringRef name = parameter.getName();
  return name.contains("result") || name.starts_with("out") || name.contains("_out");
}

Term elementCount(LibraryCall& algorithm) {
  SymbolicThread& thread = algorithm.thread;
  for (const auto [index, argument] : llvm::enumerate(algorithm.arguments)) {
    const StringRef name = nameOf(algorithm, index);
    if (name.contains("last") && index > 0)
      return distance(thread, thread.load(algorithm.arguments[index - 1]), thread.load(argument));
    if (llvm::is_contained({"n", "num_items", "shape"}, name) && argument.type->isIntegerType())
      return thread.term(argument);
  }
  return {};
}

std::vector<FunctorCalls> functorCallsOf(LibraryCall& call) {
  if (!isParallelAlgorithm(*call.callee)) return {};
  const bool onHost = call.thread.run.onHost;
  const StringRef library = libraryOf(*call.callee);
  std::vector<FunctorCalls> all;
  if (library == "Kokkos") {
    if (auto calls = onHost ? kokkosCallsOf(call) : std::nullopt) all.push_back(std::move(*calls));
    return all;
  }
  if (onHost ? runsOnHost(*call.callee) : library != "thrust" || !isLoop(call.name)) return all;
  std::optional<Roles> roles;
  for (const auto [index, argument] : llvm::enumerate(call.arguments)) {
    const clang::CXXRecordDecl* record = argument.type->getAsCXXRecordDecl();
    if (record == nullptr || (!isUsers(*record) && recordName(argument.type) != "zip_function"))
      continue;
    if (!roles) roles = rolesOf(call);
    if (auto calls = callsOf(call, index, *roles)) all.push_back(std::move(*calls));
  }
  return all;
}

}  // namespace crl
