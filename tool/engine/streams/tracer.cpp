#include "engine/streams/tracer.h"

#include <clang/AST/Attr.h>
#include <llvm/Support/SaveAndRestore.h>

#include "engine/streams/containers.h"
#include "frontend/library/effects.h"
#include "frontend/library/library_table.h"
#include "model/arithmetic.h"
#include "model/limits.h"

namespace crl {
namespace {

/// Inside loops that repeat it this often, a loop gets two iterations.
constexpr std::int64_t kMostCopies = 64;
/// In terms. A stream or an event that is chosen by a larger expression counts as unknown.
constexpr unsigned kLargestHandle = 400;

/// The handles that the run makes are constants from here on, so that they fold in comparisons.
constexpr std::int64_t kFirstHandle = 256;

bool isHandle(clang::QualType type) {
  return type->isPointerType() &&
         llvm::is_contained({"CUstream_st", "CUevent_st"}, recordName(type->getPointeeType()));
}

}  // namespace

Tracer::Tracer(SymbolicThread& thread, StreamCode& code)
    : thread_(thread),
      run_(thread.run),
      code_(code),
      defaultStream_(
          thread.context.Idents.get("CUDA_API_PER_THREAD_DEFAULT_STREAM").hasMacroDefinition()
              ? kPerThreadStream
              : kLegacyStream) {
  // These are the values of `cudaStreamLegacy` and `cudaStreamPerThread`.
  streams_ = {{thread.pool.constant(0), defaultStream_},
              {thread.pool.constant(1), kLegacyStream},
              {thread.pool.constant(2), kPerThreadStream}};
}

void Tracer::noteEntry(const clang::FunctionDecl& function, llvm::ArrayRef<Value> arguments) {
  for (const auto [parameter, value] : llvm::zip(function.parameters(), arguments)) {
    given_.insert(value[0].term);
    if (const clang::QualType pointee = parameter->getType()->getPointeeType(); !pointee.isNull())
      given_.insert(thread_.origins.asPointer(value[0].term, pointee, nullptr));
  }
}

void Tracer::add(Step step) {
  step.guard = step.guard.exists() ? run_.path && step.guard : run_.path;
  if (step.guard.isFalse()) return;
  hasSkippedOrder_ |= skips_ && step.kind != Step::kWork;
  if (run_.rehearsing || skips_) return;
  if (step.stream != kHostThread) step.graph = graph_;
  for (const ByteRange& span : step.spans) {
    for (const Target& target : targetsOf(span.pointer)) {
      if (target.base.exists()) step.buffers.push_back(target.base);
    }
  }
  if (step.stream != kHostThread) shared_.insert_range(step.buffers);
  trace.steps.push_back(std::move(step));
  if (trace.steps.size() >= limits::streams::kOperationsPerTrace) run_.stepsLeft = 0;
}

bool Tracer::forEachHandle(Term handle, llvm::function_ref<void(Term, Term)> use) {
  const auto visit = [&](Term value, Term condition, const auto& self) -> bool {
    if ((condition && run_.path).isFalse()) return true;
    if (value.is(Op::Ite)) {
      const bool isKnown = self(value[1], condition && value[0], self);
      return self(value[2], condition && !value[0], self) && isKnown;
    }
    if (!value.is(Op::Constant) && !given_.contains(value)) return false;
    use(value, condition);
    return true;
  };
  return handle->size <= kLargestHandle && visit(handle, thread_.pool.boolean(true), visit);
}

void Tracer::queue(const Step& step, Term handle) {
  const bool isKnown = forEachHandle(handle, [&](Term value, Term condition) {
    const auto [entry, isNew] = streams_.try_emplace(value, trace.streams.size());
    if (isNew) trace.streams.push_back({Stream::kGiven});
    Step one = step;
    one.stream = entry->second;
    one.guard = step.guard.exists() ? step.guard && condition : condition;
    add(std::move(one));
  });
  // It may be any stream, the legacy one too.
  if (!isKnown) waitForAll();
}

Term Tracer::newHandle() { return thread_.pool.constant(kFirstHandle + handles_++); }

Step Tracer::workAt(const clang::Expr* call, std::string subject) {
  return {.site = thread_.sites.at(call, nullptr), .subject = std::move(subject)};
}

Term Tracer::streamIn(LibraryCall& call, Step& step) {
  for (const Operand& argument : call.arguments) {
    if (!isHandle(argument.type) || recordName(argument.type->getPointeeType()) != "CUstream_st")
      continue;
    step.streamSource = argument.source;
    return thread_.term(argument);
  }
  return thread_.pool.constant(0);
}

void Tracer::setResult(LibraryCall& call, std::size_t index, Term value) {
  Operand result = call.pointee(index);
  result.type = call.thread.context.VoidPtrTy;
  call.assign(result, value);
}

MemoryKind Tracer::kindOf(Term pointer) const {
  std::optional<MemoryKind> common;
  for (const Target& target : targetsOf(pointer)) {
    if (!target.base.exists()) return MemoryKind::Unknown;
    MemoryKind kind = trace.buffers.lookup(target.base).kind;
    if (thread_.deviceVariables().contains(target.base)) {
      kind = MemoryKind::Device;
    } else if (kind == MemoryKind::Unknown &&
               !thread_.model.objects[target.object()].assumedDistinct) {
      kind = MemoryKind::Pageable;  // A variable, or what `new` made.
    }
    if (common.value_or(kind) != kind) return MemoryKind::Unknown;
    common = kind;
  }
  return common.value_or(MemoryKind::Unknown);
}

Term Tracer::allocate(Buffer buffer) {
  const Term address = thread_.origins.declareBuffer("", thread_.context.CharTy);
  trace.buffers[address] = std::move(buffer);
  return address;
}

void Tracer::addBuffersOf(const Launch& launch, Step& step) {
  for (const Value& argument : launch.arguments) {
    for (const Cell& cell : argument) {
      for (const Target& target : targetsOf(thread_.origins.asKnownPointer(cell.term))) {
        if (target.base.exists()) step.buffers.push_back(target.base);
      }
    }
  }
  llvm::append_range(step.buffers, llvm::make_first_range(thread_.deviceVariables()));
  // The kernel may change what the host has stored there.
  for (const Term buffer : step.buffers) {
    AccessRequest request;
    request.offset = buffer;
    request.key = run_.keyOf(launch.call, buffer->symbol->index);
    request.writes = true;
    thread_.memory.touch(request, "a kernel");
  }
}

bool Tracer::mayFollowUnseenWork(Term handle) const {
  const auto known = streams_.find(handle);
  const int stream = known != streams_.end() ? known->second : -1;
  if (stream > kPerThreadStream && trace.streams[stream].kind != Stream::kGiven) return false;
  return !skips_ && llvm::none_of(trace.steps, [&](const Step& step) {
    return step.stream == stream && step.kind == Step::kWork;
  });
}

void Tracer::noteLaunch(Launch launch) {
  const bool isNode = calleeOf(*launch.call) != nullptr &&
                      isRuntimeCall(*calleeOf(*launch.call), "cudaGraphAddKernelNode");
  if (launch.stream.value.empty() && !isNode) return;
  if (launch.standing != Launch::kSeen) return waitForAll();
  Step step = workAt(launch.call, "the kernel '" + launch.kernel->getNameAsString() + "'");
  step.guard = launch.path;
  step.streamSource = launch.stream.source;
  addBuffersOf(launch, step);
  const Term stream = launch.stream.value.empty() ? Term() : thread_.term(launch.stream);
  step.launches.push_back(std::move(launch));
  if (!stream.exists()) return addToNode(std::move(step));
  if (step.launches[0].mayStartEarly && mayFollowUnseenWork(stream))
    trace.earlyLaunches.push_back(step);
  queue(step, stream);
}

std::optional<Operand> Tracer::callLibrary(LibraryCall& call) {
  if (!isRuntimeCall(*call.callee, "cuda")) {
    if (call.self && (call.name == "reset" || call.name == "pop_back") &&
        mayRunCodeOnRelease(call.self->type))
      waitForAll();
    if (auto result = callContainer(call)) return result;
    if (auto result = copyFromThrust(call)) return result;
    if (auto result = callAlgorithm(call)) return result;
    return callOnBytes(call);
  }
  const llvm::StringRef name = runtimeName(call.name);
  if (letsWorkOverlap(name)) run_.stepsLeft += std::exchange(stepsInReserve, 0);
  if (name == "cudaGraphAddKernelNode") addNode(call);
  if (isLaunch(*call.expression) || call.type->isPointerType()) return std::nullopt;
  if (name == "cudaStreamQuery" || name == "cudaEventQuery") {
    constexpr std::int64_t kNotReady = 600;
    const Symbol symbol{Role::Parameter, "whether a query succeeds", {0, 1}};
    const Term isDone = truth(thread_.pool.apply(run_.symbolAt(call.key(), symbol)));
    await(call, name == "cudaEventQuery", isDone);
    return call.result(ite(isDone, thread_.pool.constant(0), thread_.pool.constant(kNotReady)));
  }
  if (!callRuntime(call, name)) {
    waitForAll();
    effects::unknown(call);
  }
  return call.type->isEnumeralType() ? call.result(thread_.pool.constant(0))
                                     : effects::ignore(call);
}

void Tracer::noteUnknownCall(LibraryCall& call) {
  // Whatever is handed a function may run it.
  const auto isCallback = [&](const Operand& argument) {
    const clang::CXXRecordDecl* record = argument.type->getAsCXXRecordDecl();
    return argument.type->isFunctionPointerType() || argument.type->isFunctionType() ||
           (record != nullptr && record->isLambda() && !record->isDependentLambda() &&
            code_.mayUseStreams(*record->getLambdaCallOperator()));
  };
  // Thrust's vectors give their size and their addresses without a look at the device.
  const bool onlyAsks =
      call.callee != nullptr && isLibraryFunction(*call.callee) &&
      llvm::is_contained({"begin", "end", "cbegin", "cend", "data", "size", "operator[]"},
                         call.name);
  const bool mayRelease = call.self && mayRunCodeOnRelease(call.self->type);
  if (call.callee == nullptr || mayRelease || (!onlyAsks && code_.mayUseStreams(*call.callee)) ||
      llvm::any_of(call.arguments, isCallback))
    waitForAll();
}

void Tracer::accessOnHost(const clang::Expr* source, const ByteRange& span) {
  if (source == nullptr || run_.rehearsing) return;
  const auto isShared = [&](const Target& target) {
    return target.base.exists() &&
           (shared_.contains(target.base) || thread_.deviceVariables().contains(target.base));
  };
  if (!callbackStream_.exists() && llvm::none_of(targetsOf(span.pointer), isShared)) return;
  Step step = workAt(source, callbackStream_.exists() ? "the host function" : "the host");
  step.spans = {span};
  if (!callbackStream_.exists()) return add(std::move(step));
  // Its own variables are no business of a stream's.
  if (kindOf(span.pointer) != MemoryKind::Pageable) queue(step, callbackStream_);
}

void Tracer::noteAccess(const Operand& place, bool writes) {
  if (thread_.pool.work() > limits::streams::kTermWorkOnTrace) run_.stepsLeft = 0;
  const clang::QualType type = place.type;
  if (type->isArrayType() || type->isFunctionType()) return;
  if (!writes && type->isPointerType()) {
    // What is read from a global, from `this` or through a given pointer is given too.
    const auto targets = targetsOf(place.address);
    const Value bits = thread_.memory.load(thread_.request(place, nullptr));
    if (targets.size() == 1 && targets[0].base.exists() && targets[0].offset.is(Op::Constant) &&
        bits.size() == 1 && isPart(bits[0].term) && bits[0].term[0].is(Role::Parameter)) {
      const llvm::StringRef holder = thread_.model.objects[targets[0].object()].name;
      if (given_.contains(targets[0].base) || given_.contains(bits[0].term[0]) ||
          (!holder.empty() && holder != "heap"))
        given_.insert(thread_.term(place));
    }
  }
  // A volatile word is a flag, with a protocol of its own.
  if (type.isVolatileQualified()) return;
  accessOnHost(place.source, {place.address, thread_.pool.constant(thread_.types.sizeOf(type)),
                              writes, place.source});
}

/// The rest runs for what it does to variables. If it orders anything, it may order all.
void Tracer::skipRestOfLoop(const LoopCode& code) {
  const llvm::SaveAndRestore skips(skips_, true);
  const std::size_t scope = run_.locals.mark();
  Run::State before = run_.state();
  hasSkippedOrder_ = false;
  Term guard;
  {
    const llvm::SaveAndRestore rehearsing(run_.rehearsing, true);
    const Term goesOn = code.test();
    guard = hasSkippedOrder_ ? before.path : before.path && goesOn;
  }
  run_.locals.release(scope);
  run_.restore(std::move(before));
  thread_.loops.execute(code);
  if (hasSkippedOrder_) trace.steps.push_back({.kind = Step::kWaitAll, .guard = guard});
}

bool Tracer::runLoop(const clang::Stmt& statement, const LoopCode& code) {
  if (skips_ || run_.rehearsing || !code_.mayUseStreams(statement)) return false;
  const Run::Region region = run_.enter();
  const StepKey key = run_.keyOf(code.statement);
  const llvm::SaveAndRestore context(run_.context);
  const std::int64_t outerCopies = copies_;
  const llvm::SaveAndRestore copies(copies_);
  for (std::int64_t trip = 0; !run_.isDead(); ++trip) {
    const bool isConstant = run_.path == region.entry;
    const std::int64_t most = outerCopies >= kMostCopies ? 2
                              : isConstant               ? limits::streams::kTripsOfConstantLoop
                                                         : limits::streams::kTripsOfUnknownLoop;
    // Inner loops get less as this one goes on.
    copies_ = outerCopies * std::max(limits::streams::kTripsOfUnknownLoop, 4 * trip);
    run_.context = llvm::hash_combine(key, trip);
    if (trip >= most) {
      skipRestOfLoop(code);
      break;
    }
    const std::size_t scope = run_.locals.mark();
    run_.jump(code.statement, !code.test());
    if (!run_.isDead()) code.body();
    run_.locals.release(scope);
  }
  run_.leave(code.statement, region);
  return true;
}

}  // namespace crl
