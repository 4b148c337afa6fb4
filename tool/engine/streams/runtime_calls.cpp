// The runtime's calls as steps, after "API synchronization behavior" in its reference.
#include <llvm/Support/SaveAndRestore.h>

#include "engine/streams/tracer.h"
#include "frontend/library/effects.h"
#include "frontend/source/source_location.h"
#include "model/arithmetic.h"

namespace crl {
namespace {

using llvm::StringRef;

/// These neither queue work nor promise to wait for any.
constexpr StringRef kInertPrefixes[] = {"cudaGet",           "cudaSet",
                                        "cudaPeek",          "cudaFunc",
                                        "cudaOccupancy",     "cudaDeviceGet",
                                        "cudaDeviceSet",     "cudaDeviceCan",
                                        "cudaDeviceEnable",  "cudaMemPool",
                                        "cudaMemAdvise",     "cudaMemGetInfo",
                                        "cudaStreamGet",     "cudaStreamSet",
                                        "cudaStreamDestroy", "cudaEventDestroy",
                                        "cudaEventElapsed",  "cudaProfiler",
                                        "cudaCreate",        "cudaDestroy",
                                        "cudaHostGet",       "cudaHostUnregister",
                                        "cudaFree",          "cudaMalloc",
                                        "cudaGraph",         "cudaDriverGet",
                                        "cudaRuntimeGet",    "cudaPointerGet"};

/// The values of `cudaMemcpyKind`.
enum Direction : std::uint8_t { kHostToHost, kHostToDevice, kDeviceToHost, kOnDevice, kInferred };

/// `name` for `(void**)&name`.
std::string nameIn(const Operand& argument, const clang::ASTContext& context) {
  if (argument.source == nullptr) return "";
  const auto* address = llvm::dyn_cast<clang::UnaryOperator>(argument.source->IgnoreParenCasts());
  const bool isPlain = address != nullptr && address->getOpcode() == clang::UO_AddrOf &&
                       llvm::isa<clang::DeclRefExpr, clang::MemberExpr>(address->getSubExpr());
  return isPlain ? textOf(address->getSubExpr()->getSourceRange(), context) : "";
}

bool isOnDevice(MemoryKind kind) {
  return kind == MemoryKind::Device || kind == MemoryKind::Pooled;
}

}  // namespace

bool Tracer::callRuntime(LibraryCall& call, StringRef name) {
  if (manageMemory(call, name) || synchronise(call, name) || useGraph(call, name)) return true;
  if (name == "cudaLaunchHostFunc" || name == "cudaStreamAddCallback") {
    runHostFunction(call);
    return true;
  }
  const auto startsName = [&](StringRef prefix) { return name.starts_with(prefix); };
  if (name == "cudaMemPrefetchAsync" || name == "cudaStreamAttachMemAsync") {
    Step step;
    queue(step, streamIn(call, step));
    return true;
  }
  if (!transfer(call, name) && llvm::none_of(kInertPrefixes, startsName)) return false;
  call.name = name.str();
  effects::unknown(call);
  return true;
}

bool Tracer::manageMemory(LibraryCall& call, StringRef name) {
  if (call.arguments.empty()) return false;
  const bool isPooled = name == "cudaMallocAsync" || name == "cudaMallocFromPoolAsync";
  if (name == "cudaHostRegister") {
    for (const Target& target : targetsOf(call.pointee(0).address)) {
      if (target.base.exists()) trace.buffers[target.base].kind = MemoryKind::Pinned;
    }
    return true;
  }
  if (name == "cudaFreeAsync" || name == "cudaFree") {
    const Term pointer = call.pointee(0).address;
    const Term bytes = trace.buffers.lookup(pointer).bytes;
    Step step = workAt(call.expression, "'" + name.str() + "'");
    step.frees = true;
    step.spans = {{pointer, bytes.exists() ? bytes : thread_.pool.constant(1), true,
                   call.arguments[0].source}};
    // Freeing other memory may wait for the device, though that is not promised.
    if (name == "cudaFreeAsync") {
      queue(step, streamIn(call, step));
    } else if (kindOf(pointer) == MemoryKind::Pooled) {
      add(std::move(step));
    }
    return true;
  }
  MemoryKind kind = isPooled ? MemoryKind::Pooled : MemoryKind::Unknown;
  if (name == "cudaMalloc" || name == "cudaMallocPitch") kind = MemoryKind::Device;
  if (name == "cudaMallocHost" || name == "cudaHostAlloc") kind = MemoryKind::Pinned;
  if (name == "cudaMallocManaged") kind = MemoryKind::Managed;
  if (kind == MemoryKind::Unknown || call.arguments.size() < 2) return false;
  const Term bytes = name == "cudaMallocPitch" ? Term() : call.term(1);
  if (!bytes.exists() || run_.rehearsing || skips_) effects::unknown(call);
  if (run_.rehearsing || skips_) return true;
  const Term address = allocate({kind, nameIn(call.arguments[0], thread_.context), bytes});
  setResult(call, 0, address);
  if (isPooled) {
    Step step = workAt(call.expression, "'" + name.str() + "'");
    step.spans = {{address, bytes, true, call.arguments[0].source}};
    queue(step, streamIn(call, step));
  }
  return true;
}

bool Tracer::transfer(LibraryCall& call, StringRef name) {
  const bool isAsync = name.consume_back("Async");
  const bool fills = name.consume_front("cudaMemset");
  if (!fills && !name.consume_front("cudaMemcpy")) return false;
  Step step = workAt(call.expression, fills ? "the fill" : "the copy");
  const auto span = [&](std::size_t index, Term bytes, bool writes) -> ByteRange& {
    return step.spans.emplace_back(call.addressIn(index), bytes, writes,
                                   call.arguments[index].source);
  };
  const std::size_t count = call.arguments.size();
  Term direction = thread_.pool.constant(kOnDevice);
  if (name.empty() && count >= 3) {
    span(0, call.term(2), true);
    if (!fills) span(1, call.term(2), false);
    if (!fills) direction = call.term(3);
  } else if ((name == "ToSymbol" || name == "FromSymbol") && count >= 5) {
    span(0, call.term(2), true);
    span(1, call.term(2), false);
    Term& symbol = step.spans[name == "ToSymbol" ? 0 : 1].pointer;
    symbol = symbol + call.term(3);
    direction = call.term(4);
  } else if (name == "Peer" && count >= 5 && isAsync) {
    span(0, call.term(4), true);
    span(2, call.term(4), false);
  } else if (name == "2D" && count >= 5) {
    const std::size_t width = fills ? 3 : 4;
    for (std::size_t side = 0; side < (fills ? 1 : 2); ++side) {
      ByteRange& rows = span(2 * side, call.term(width), side == 0);
      rows.pitch = call.term(2 * side + 1);
      rows.rows = call.term(width + 1);
    }
    if (!fills) direction = call.term(6);
  } else {
    return false;
  }
  const Term stream = streamIn(call, step);
  const MemoryKind to = kindOf(step.spans.front().pointer);
  const MemoryKind from = kindOf(step.spans.back().pointer);
  const bool isInferred = direction.equals(kInferred);
  const bool toDevice = isInferred || fills
                            ? isOnDevice(to)
                            : direction.equals(kHostToDevice) || direction.equals(kOnDevice);
  step.mayBlock = fills && !isAsync && to == MemoryKind::Unknown;
  const auto drain = [&] { queue({.kind = Step::kDrain}, stream); };
  if (!isAsync && !fills && toDevice && from == MemoryKind::Pageable) {
    // It returns once the source is staged, and the last bytes may land later.
    accessOnHost(call.expression, step.spans.pop_back_val());
    drain();
    queue(step, stream);
    return true;
  }
  queue(step, stream);
  const bool staysOnDevice =
      fills ? to != MemoryKind::Pinned
            : to != MemoryKind::Managed && from != MemoryKind::Managed && toDevice &&
                  (isInferred ? isOnDevice(from) : direction.equals(kOnDevice));
  if (isAsync ? direction.equals(kHostToHost) : !staysOnDevice) drain();
  if (isAsync && graph_ == 0 && to == MemoryKind::Pageable && !direction.equals(kHostToHost)) {
    drain();
    step.spans.truncate(1);
    step.isOverInPractice = true;
    queue(step, stream);
  }
  return true;
}

void Tracer::await(LibraryCall& call, bool isEvent, Term condition) {
  if (!isEvent) return queue({.kind = Step::kDrain, .guard = condition}, call.term(0));
  const auto wait = [&](Term event, Term isIt) {
    add({.kind = Step::kWait, .guard = condition && isIt, .event = event});
  };
  if (!forEachHandle(call.term(0), wait)) waitForAll();
}

bool Tracer::synchronise(LibraryCall& call, StringRef name) {
  const bool makesStream = name.starts_with("cudaStreamCreate");
  const bool records = name.starts_with("cudaEventRecord");
  if (makesStream || name.starts_with("cudaEventCreate")) {
    if (run_.rehearsing || skips_) {
      effects::unknown(call);
      return true;
    }
    const Term handle = newHandle();
    setResult(call, 0, handle);
    if (!makesStream) return true;
    const bool isNonBlocking = call.arguments.size() > 1 && mod(call.term(1), 2).equals(1);
    streams_[handle] = static_cast<int>(trace.streams.size());
    trace.streams.push_back({isNonBlocking ? Stream::kNonBlocking : Stream::kBlocking,
                             nameIn(call.arguments[0], thread_.context)});
  } else if (name == "cudaStreamSynchronize" || name == "cudaEventSynchronize") {
    await(call, name == "cudaEventSynchronize", thread_.pool.boolean(true));
  } else if (records || name == "cudaStreamWaitEvent") {
    const auto use = [&](Term event, Term isIt) {
      queue({.kind = records ? Step::kRecord : Step::kWait, .guard = isIt, .event = event},
            call.term(records ? 1 : 0));
    };
    if (!forEachHandle(call.term(records ? 0 : 1), use)) waitForAll();
  } else {
    return false;
  }
  return true;
}

void Tracer::runHostFunction(LibraryCall& call) {
  Step task;
  const Term stream = streamIn(call, task);
  queue(task, stream);
  const clang::FunctionDecl* function = thread_.functionAt(call.term(1));
  if (function == nullptr || function->param_empty() || call.arguments.size() < 3) return;
  LibraryCall inner{.thread = thread_,
                    .expression = call.expression,
                    .callee = function,
                    .type = function->getReturnType()};
  // The user's pointer comes last.
  for (const clang::ParmVarDecl* parameter : function->parameters().drop_back())
    inner.arguments.push_back(thread_.scalar(thread_.pool.constant(0), parameter->getType()));
  inner.arguments.push_back(call.arguments[2]);
  const llvm::SaveAndRestore inStream(callbackStream_, stream);
  call.invoke(std::move(inner));
}

}  // namespace crl
