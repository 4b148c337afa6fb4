// Thrust's and CUB's algorithms, and the standard library's functions on bytes, as steps.
#include "engine/streams/tracer.h"
#include "frontend/census/functors.h"
#include "frontend/interpreter/launch_functors.h"
#include "frontend/library/effects.h"
#include "frontend/library/functor_calls.h"
#include "frontend/library/host_calls.h"
#include "frontend/library/iterators.h"
#include "model/arithmetic.h"

namespace crl {
namespace {

using llvm::StringRef;

/// These write the range that they are given.
bool worksInPlace(StringRef name) {
  return !name.contains("copy") &&
         startsWithAny(name, {"fill", "uninitialized_fill", "sequence", "tabulate", "generate",
                              "sort", "stable_sort", "reverse", "iota"});
}

/// These give one result for each element. Of others, only the first result is sure to be there.
bool keepsCount(StringRef name) {
  return name.contains_insensitive("scan") || name.contains_insensitive("sort") ||
         startsWithAny(name, {"Inclusive", "Exclusive"}) ||
         llvm::is_contained({"copy", "copy_n", "transform", "Transform", "gather",
                             "adjacent_difference", "reverse_copy"},
                            name);
}

/// The host needs no result of these, so `par_nosync` lets them return early.
bool mayReturnEarly(StringRef name) {
  return worksInPlace(name) || keepsCount(name) || name.starts_with("for_each") ||
         name == "scatter";
}

/// Adds the elements that an algorithm is sure to reach through one iterator.
void addSpans(SymbolicThread& thread, const Operand& iterator, Term count, bool writes,
              Step& step) {
  const IteratorKind kind = iteratorKindOf(iterator.type);
  if (kind == IteratorKind::Pointer) {
    const Term bytes = count * thread.types.sizeOf(pointeeOf(iterator.type));
    const Term start = thread.term(advanced(thread, iterator, thread.pool.constant(0)));
    step.spans.push_back({start, bytes, writes, iterator.source});
  } else if (kind == IteratorKind::Zip || kind == IteratorKind::Transform) {
    for (const Member& part : partsOfIterator(thread, iterator.type))
      addSpans(thread, part.of(thread, iterator), count, writes, step);
  }
}

void addSpansOfAlgorithm(LibraryCall& call, Step& step) {
  SymbolicThread& thread = call.thread;
  const Term one = thread.pool.constant(1);
  Term count = elementCount(call);
  if (!count.exists()) count = one;
  for (const auto [parameter, argument] : llvm::zip(call.callee->parameters(), call.arguments)) {
    const StringRef name = parameter->getName();
    if (name == "d_temp_storage") {
      step.spans.push_back({thread.pointee(argument, nullptr).address, one, true, argument.source});
    } else if (isOutput(*parameter) && call.name != "scatter") {
      addSpans(thread, thread.load(argument), keepsCount(call.name) ? count : one, true, step);
    } else if ((name.contains("first") && name != "input_first") || name.ends_with("_in")) {
      addSpans(thread, thread.load(argument), count, worksInPlace(call.name), step);
    }
  }
}

}  // namespace

std::optional<Operand> Tracer::callAlgorithm(LibraryCall& call) {
  const StringRef library = libraryOf(*call.callee);
  if (library != "thrust" && library != "cub") return std::nullopt;
  // A policy with a stream is kept as that stream.
  if (call.name == "on" && call.arguments.size() == 1) return call.result(call.term(0));
  if (!isParallelAlgorithm(*call.callee) || call.arguments.empty()) return std::nullopt;
  const bool isThrusts = library == "thrust";
  if (runsOnHost(*call.callee)) return std::nullopt;
  Step step = workAt(call.expression, describeCallee(*call.expression));
  Term stream = streamIn(call, step);
  std::string policy;
  if (recordName(call.arguments[0].type) == "execution_policy_base") {
    Operand whole = call.arguments[0];
    whole.type = templateArguments(whole.type)[0].getAsType();
    policy = whole.type.getAsString();
    if (StringRef(policy).contains("execute_on_stream")) {
      stream = thread_.term(whole);
      step.streamSource = whole.source;
    }
  }
  if (call.callee->getParamDecl(0)->getName() == "d_temp_storage") {
    // Without storage it only says how much it needs.
    if (!call.pointee(0).address.has(kAddress)) return effects::unknown(call);
  }
  addSpansOfAlgorithm(call, step);
  if (!run_.rehearsing) step.launches = functorLaunchesOf(call);
  for (const Launch& launch : step.launches) addBuffersOf(launch, step);
  queue(step, stream);
  if (isThrusts && !(StringRef(policy).contains("nosync") && mayReturnEarly(call.name)))
    queue({.kind = Step::kDrain}, stream);
  return call.type->isEnumeralType() ? call.result(thread_.pool.constant(0))
                                     : effects::ignore(call);
}

/// Reading an element of a device's vector, or assigning the whole to a host's, is a plain copy.
std::optional<Operand> Tracer::copyFromThrust(LibraryCall& call) {
  if (libraryOf(*call.callee) != "thrust") return std::nullopt;
  ByteRange span;
  if (call.self && isThrustReference(call.self->type) &&
      llvm::isa<clang::CXXConversionDecl>(call.callee)) {
    const clang::QualType element = pointeeOf(call.self->type);
    span = {thread_.origins.asPointer(thread_.term(*call.self), element, call.self->source),
            thread_.pool.constant(thread_.types.sizeOf(element)), false, call.self->source};
  } else if (call.arguments.size() == 1 && call.arguments[0].source != nullptr &&
             recordName(call.arguments[0].source->IgnoreImpCasts()->getType()) == "device_vector" &&
             recordName(call.self ? call.self->type : call.type) == "host_vector") {
    span = {effects::contentsOf(call, call.arguments[0]), thread_.pool.constant(1), false,
            call.arguments[0].source};
  } else {
    return std::nullopt;
  }
  Step step = workAt(call.expression, "the copy");
  step.spans = {span};
  queue(step, thread_.pool.constant(0));
  queue({.kind = Step::kDrain}, thread_.pool.constant(0));
  return effects::ignore(call);
}

std::optional<Operand> Tracer::callOnBytes(LibraryCall& call) {
  const StringRef name = call.name;
  const StringRef library = libraryOf(*call.callee);
  if (!library.empty() && library != "std") return std::nullopt;
  if (name == "malloc" || name == "calloc") {
    if (run_.rehearsing || skips_) return std::nullopt;
    return call.result(allocate(
        {MemoryKind::Pageable, "", name == "malloc" ? call.term(0) : call.term(0) * call.term(1)}));
  }
  const auto isPointer = [&](std::size_t index) {
    return index < call.arguments.size() && call.arguments[index].type->isPointerType();
  };
  const auto access = [&](std::size_t index, Term bytes, bool writes) {
    if (!isPointer(index)) return;
    const clang::Expr* source = call.arguments[index].source;
    accessOnHost(call.expression, {call.pointee(index).address, bytes, writes, source});
  };
  if (llvm::is_contained({"memcpy", "memmove", "memcmp", "memset"}, name)) {
    access(1, call.term(2), false);
    access(0, call.term(2), name != "memcmp");
  } else if (name == "fread" || name == "fwrite") {
    access(0, call.term(1) * call.term(2), name == "fread");
  } else if (library == "std" && isPointer(0) && call.arguments.size() >= 2) {
    // An algorithm, or a container, that is given a range.
    const bool isCounted = name.ends_with("_n");
    if (!isCounted && (!isPointer(1) || call.arguments[0].isPlace())) return std::nullopt;
    const Term bytes = isCounted ? call.term(1) * thread_.types.sizeOf(call.pointee(0).type)
                                 : call.term(1) - call.term(0);
    if (bytes.has(kAddress) || name == "distance") return std::nullopt;
    access(0, bytes, worksInPlace(name));
    if (keepsCount(name)) access(2, bytes, true);
  }
  return std::nullopt;
}

}  // namespace crl
