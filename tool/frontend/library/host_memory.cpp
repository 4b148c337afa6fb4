#include "frontend/library/host_calls.h"
#include "model/tensor_map.h"

namespace crl::effects {
namespace {

/// Flags, locks and counters lie at the start of what is filled, and a cell is kept for each word.
constexpr std::int64_t kMostBytesKept = 256;
/// A structure of parameters is no larger than constant memory.
constexpr std::int64_t kMostBytesWithPointers = 64 << 10;
/// Stands for a length that is not constant.
constexpr std::int64_t kAnyLength = std::int64_t{1} << 32;

void set(LibraryCall& call) {
  constexpr std::int64_t kWord = 4;
  constexpr std::uint32_t kEachByte = 0x01010101;
  const Term byte = mod(call.term(1), 256);
  const std::int64_t length = call.term(2).constant().value_or(kAnyLength);
  Value contents;
  if (byte.equals(0)) {
    contents = scalarValue(byte, length);
  } else if (byte.is(Op::Constant)) {
    const Term word = byte.pool().constant(static_cast<std::int32_t>(byte->value * kEachByte));
    for (std::int64_t at = 0; at + kWord <= std::min(length, kMostBytesKept); at += kWord)
      contents.push_back({at, kWord, word});
  }
  call.thread.buffers.noteFill(call.key(), call.addressIn(0), length > 0 ? contents : Value());
}

void copy(LibraryCall& call, Term destination) {
  SymbolicThread& thread = call.thread;
  const std::int64_t length = call.term(2).constant().value_or(0);
  AccessRequest request;
  request.offset = call.addressIn(1);
  request.width = length;
  Value copied =
      length > 0 && length <= kMostBytesWithPointers ? thread.memory.load(request) : Value();
  for (Cell& cell : copied) cell.term = thread.origins.asKnownPointer(cell.term);
  const bool isKnown = length <= kMostBytesKept &&
                       llvm::all_of(copied, [](const Cell& c) { return c.term.is(Op::Constant); });
  thread.buffers.noteFill(call.key(), destination, isKnown ? copied : Value());

  request.offset = destination;
  request.key = call.key(1);
  request.writes = true;
  thread.memory.touch(request, "a copy");
  // A kernel may load a pointer that it gets in another way too.
  request.value = copied;
  const bool isPointerVariable =
      thread.deviceVariables().contains(destination) &&
      thread.deviceVariables().lookup(destination)->getType()->isPointerType();
  if (isPointerVariable || llvm::any_of(copied, [](const Cell& c) { return c.term.has(kAddress); }))
    thread.memory.store(request);
}

/// The bytes of a box of `cuTensorMapEncodeTiled`, or 0 if they are not constant.
std::int64_t bytesOfBox(LibraryCall& call) {
  // By `CUtensorMapDataType`. Those that follow are packed.
  constexpr std::int64_t kElementSizes[] = {1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4};
  constexpr std::int64_t kMostDimensions = 5;
  const std::int64_t type = call.term(1).constant().value_or(-1);
  const std::int64_t rank = call.term(2).constant().value_or(0);
  if (type < 0 || type >= std::ssize(kElementSizes) || rank < 1 || rank > kMostDimensions ||
      !call.term(8).equals(0))
    return 0;
  const auto entry = [&](std::size_t argument, std::int64_t index) {
    Operand place = call.pointee(argument);
    place.address = place.address + index * call.thread.types.sizeOf(place.type);
    return std::clamp<std::int64_t>(call.thread.term(place).constant().value_or(0), 0, 256);
  };
  std::int64_t bytes = kElementSizes[type] * entry(6, 0);
  for (std::int64_t axis = 1; axis < rank; ++axis)
    bytes *= entry(7, axis) > 0 ? llvm::divideCeilSigned(entry(6, axis), entry(7, axis)) : 0;
  return bytes;
}

void encodeTensorMap(LibraryCall& call) {
  const Operand map = call.pointee(0);
  const std::int64_t bytes = bytesOfBox(call);
  Value contents = scalarValue(call.thread.pool.constant(0), call.thread.types.sizeOf(map.type));
  overwrite(
      contents, 0, kPointerSize,
      scalarValue(call.thread.pool.constant(bytes > 0 ? kTensorMapTag + bytes : 0), kPointerSize));
  call.thread.store(map, contents, call.expression);
}

}  // namespace

bool callMemoryFunction(LibraryCall& call) {
  llvm::StringRef name = call.name;
  name.consume_back("Async");
  const std::size_t count = call.arguments.size();
  if ((name == "cudaGetSymbolAddress" || name == "cudaHostGetDevicePointer") && count >= 2) {
    Operand result = call.pointee(0);
    result.type = call.thread.context.VoidPtrTy;
    call.assign(result, call.addressIn(1));
  } else if (name == "cudaMemset" && count >= 3) {
    set(call);
  } else if (name == "cudaMemcpyToSymbol" && count >= 4) {
    copy(call, call.addressIn(0) + call.term(3));
  } else if (name == "cudaMemcpy" && count >= 4) {
    copy(call, call.addressIn(0));
  } else if (name == "cuTensorMapEncodeTiled" && count >= 9) {
    encodeTensorMap(call);
  } else {
    return false;
  }
  return true;
}

}  // namespace crl::effects
