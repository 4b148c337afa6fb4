#include "frontend/interpreter/launch_functors.h"

#include <llvm/Support/SaveAndRestore.h>

#include "frontend/interpreter/interpreter.h"
#include "frontend/library/functor_calls.h"
#include "frontend/library/iterators.h"
#include "frontend/library/kokkos.h"
#include "frontend/source/statement_site.h"
#include "model/arithmetic.h"

namespace crl {
namespace {

/// For one, two and three ranges. Nothing rests on them, since a functor does not see its block.
constexpr Dim3 kBlocks[] = {{256, 1, 1}, {16, 16, 1}, {8, 8, 4}};

Value dim3Of(const Axes& extents) {
  constexpr std::int64_t kDimSize = 4;
  return {{0, kDimSize, extents[0]},
          {kDimSize, kDimSize, extents[1]},
          {2 * kDimSize, kDimSize, extents[2]}};
}

using Body = llvm::function_ref<Operand(llvm::ArrayRef<Operand>)>;

/// Makes the call with these numbers, and stores its result.
void callOnce(LibraryCall& algorithm, const FunctorCalls& calls, const Axes& numbers, Body body) {
  SymbolicThread& thread = algorithm.thread;
  const Term isMade = calls.isSelective
                          ? truth(thread.run.groupValue(algorithm.key(), {}, kData, {0, 1}))
                          : thread.pool.boolean(true);
  const auto call = [&] {
    const Operand result = body(argumentsAt(algorithm, calls, numbers));
    if (calls.output && !thread.run.isDead())
      storeElement(algorithm, advanced(thread, *calls.output, numbers[0]), thread.load(result));
  };
  thread.run.branch(isMade, call, [] {});
}

/// Clang declares the members of `blockIdx` and its kin as properties.
bool namesIds(const clang::FunctionDecl* function) {
  return anyWithin(function->getBody(), [](const clang::Stmt& node) {
    return llvm::isa<clang::PseudoObjectExpr, clang::MSPropertyRefExpr>(node);
  });
}

/// A view of several dimensions has no one offset for an element. So an access with fewer
/// subscripts, as through `data()`, may be to any element.
void blurMixedRanks(Run& run) {
  llvm::DenseMap<int, std::size_t> ranks;
  for (const Access& access : run.model.accesses)
    ranks[access.object] = std::max(ranks[access.object], access.selectors.size());
  for (Access& access : run.model.accesses) {
    if (access.selectors.size() == ranks[access.object]) continue;
    const auto any = [&](unsigned ordinal) {
      return run.unknown(run.keyOf(&access, ordinal), "a view that is used with different ranks");
    };
    // It stays within its own thread's scratch memory.
    const bool isOwnScratch = run.model.objects[access.object].space == Space::Shared &&
                              !access.selectors.empty() &&
                              access.selectors[0] == run.model.threadIdx[1];
    access.selectors.resize(isOwnScratch ? 1 : 0);
    while (access.selectors.size() < ranks[access.object])
      access.selectors.push_back(any(access.selectors.size() + 1));
    access.offset = any(0);
  }
}

}  // namespace

std::vector<Launch> functorLaunchesOf(LibraryCall& call) {
  SymbolicThread& thread = call.thread;
  std::vector<Launch> launches;
  for (FunctorCalls& calls : functorCallsOf(call)) {
    if (!calls.counts[0].exists())
      calls.counts[0] = thread.pool.variable({Role::Parameter, "count"});
    Axes grid = calls.counts;
    Axes block;
    const int rank = !grid[2].equals(1) ? 2 : !grid[1].equals(1) ? 1 : 0;
    for (int axis = 0; axis < 3 && calls.team.empty(); ++axis) {
      block[axis] = thread.pool.constant(kBlocks[rank][axis]);
      grid[axis] = div(grid[axis] + block[axis] - 1, block[axis]);
    }
    Launch& launch = launches.emplace_back(calls.method, call.expression, dim3Of(grid));
    launch.block = calls.team.empty() ? dim3Of(block) : calls.team;
    launch.path = thread.run.path;
    for (const Operand* input : calls.inputs()) launch.arguments.push_back(input->value);
    launch.functor = std::make_shared<FunctorCalls>(std::move(calls));
  }
  return launches;
}

std::optional<Operand> Interpreter::callAlgorithm(LibraryCall& call) {
  if (auto result = callIteratorFunction(call)) return result;
  if (auto result = callKokkos(call)) return result;
  if (run_.onHost) {
    for (Launch& launch : run_.rehearsing ? std::vector<Launch>() : functorLaunchesOf(call)) {
      launch.hasStandIns = hasStandIns_;
      hooks_.launch(std::move(launch));
    }
    return std::nullopt;  // To the host it is a call like any other.
  }
  const std::vector<FunctorCalls> all = functorCallsOf(call);
  if (all.size() != 1 || !all[0].counts[0].exists()) return std::nullopt;
  const FunctorCalls& calls = all[0];
  const Operand functor =
      SymbolicThread::place(thread_.addressOf(calls.functor), calls.functor.type, call.expression);
  const Operand number = SymbolicThread::place(thread_.memory.allocate(calls.method, kPointerSize),
                                               thread_.context.LongTy, call.expression);
  call.assign(number, thread_.pool.constant(0));
  const auto test = [&] { return lt(thread_.term(number), calls.counts[0]); };
  const auto body = [&] {
    const Term index = thread_.term(number);
    callOnce(call, calls, {index, index, index}, [&](llvm::ArrayRef<Operand> arguments) {
      return callFunction({.thread = thread_,
                           .expression = call.expression,
                           .callee = calls.method,
                           .self = functor,
                           .arguments = Operands(arguments),
                           .type = calls.method->getReturnType()});
    });
    call.assign(number, index + 1);
  };
  thread_.loops.execute({call.expression, test, body});
  return thread_.unknown(call.expression, call.type, "the end of a range");
}

void Interpreter::runFunctor(const FunctorCalls& calls) {
  const auto& method = *llvm::cast<clang::CXXMethodDecl>(calls.method);
  KernelModel& model = thread_.model;
  Frame outer{.function = &method};
  Frame frame{.function = &method, .caller = &outer, .returnTarget = &method};
  const llvm::SaveAndRestore current(frame_, &outer);
  const auto invoke = [this](LibraryCall inner) { return callFunction(std::move(inner)); };
  LibraryCall algorithm{.thread = thread_, .expression = calls.call, .invoke = invoke};
  coverage_.entered[&method] = {};
  Axes numbers = model.blockIdx;
  for (int axis = 0; axis < 3 && calls.team.empty(); ++axis) {
    numbers[axis] = numbers[axis] * model.blockDim[axis] + model.threadIdx[axis];
    run_.path = run_.path && lt(numbers[axis], calls.counts[axis]);
  }
  callOnce(algorithm, calls, numbers, [&](llvm::ArrayRef<Operand> arguments) {
    const llvm::SaveAndRestore inner(frame_, &frame);
    frame.self = thread_.addressOf(calls.functor);
    if (method.getParent()->isLambda()) bindCaptures(method);
    for (const auto [parameter, argument] : llvm::zip(method.parameters(), arguments))
      bindParameter(*parameter, argument);
    const clang::QualType type = method.getReturnType();
    Operand result{.type = type, .source = calls.call, .value = runBody(method)};
    if (!type->isReferenceType()) return result;
    result.type = thread_.context.getPointerType(type.getNonReferenceType());
    return thread_.pointee(result, calls.call);
  });
  const bool seesItsLaunch =
      model.usesShuffles || llvm::any_of(llvm::make_first_range(coverage_.entered), namesIds) ||
      llvm::any_of(model.syncs,
                   [](const Sync& s) {
                     return s.kind == SyncKind::Barrier ||
                            (s.kind == SyncKind::Exchange && s.scope != Scope::Thread);
                   }) ||
      llvm::any_of(model.objects, [](const Object& o) { return o.space == Space::Shared; });
  if (calls.team.empty() && seesItsLaunch)
    run_.noteGap("it depends on how the library deals its calls out to threads", true);
  blurMixedRanks(run_);
  model.blockAxisUsed = model.threadAxisUsed = {true, true, true};
}

}  // namespace crl
