#include "frontend/inline_ptx/ptx_run.h"
#include "frontend/library/bytes.h"
#include "frontend/library/ids.h"
#include "frontend/library/sync_events.h"
#include "model/rewrite.h"

// PTX's loads, stores, atomics and copies.

namespace crl {
namespace {

AtomicOp operationOf(const PtxInstruction& instruction) {
  static constexpr std::array<std::pair<const char*, AtomicOp>, 7> kOperations = {
      {{"add", AtomicOp::Add},
       {"inc", AtomicOp::Increment},
       {"exch", AtomicOp::Exchange},
       {"cas", AtomicOp::CompareExchange},
       {"and", AtomicOp::And},
       {"or", AtomicOp::Or},
       {"max", AtomicOp::Max}}};
  for (const auto& [name, operation] : kOperations) {
    if (instruction.has(name)) return operation;
  }
  return AtomicOp::Other;
}

}  // namespace

Operand PtxRun::placeAt(const PtxAddress& address) {
  const auto number = ptxOperandNumber(address.base);
  const clang::Expr* source =
      number && *number < operands_.size() ? operands_[*number].source : nullptr;
  return SymbolicThread::place(valueOf(address.base) + address.offset, thread_.context.CharTy,
                               source);
}

AccessRequest PtxRun::at(const PtxAddress& address, std::int64_t width) {
  const Operand place = placeAt(address);
  AccessRequest request = bytesAt(thread_, &statement_, place.address, width, place.source);
  request.key = key(3);
  request.alignment = std::max<std::int64_t>(width, 1);
  request.shape = Shape::Scalar;
  return request;
}

void PtxRun::touch(const PtxAddress& address, bool writes, Completion completion) {
  AccessRequest request = at(address, 0);
  request.writes = writes;
  request.completion = completion;
  thread_.memory.touch(request, kNotModelled);
}

bool PtxRun::access(Instruction instruction) {
  const llvm::StringRef name = instruction.opcode[0];
  const std::size_t addresses = instruction.addresses.size();
  const bool hasOneAddress = addresses == 1 && instruction.width() > 0;
  if (name.starts_with("prefetch") || instruction.has("prefetch") || name == "applypriority")
    return true;
  if (name == "tex" || name == "tld4") {
    giveData(instruction);
  } else if (llvm::is_contained({"cp", "st", "red"}, name) && instruction.has("async") &&
             addresses >= 2) {
    name == "cp" && !instruction.has("bulk") ? copy(instruction) : copyInBulk(instruction);
  } else if (hasOneAddress && llvm::is_contained({"ld", "ldu", "st", "atom", "red"}, name) &&
             !instruction.has("async")) {
    loadOrStore(instruction);
  } else if (addresses == 1 && (name == "ldmatrix" || name == "stmatrix")) {
    moveMatrices(instruction);
  } else if (instruction.has("mma_async") ||
             (name == "tcgen05" && (instruction.has("mma") || instruction.has("cp")))) {
    readThroughDescriptors(instruction);
  } else if (name == "tcgen05" && !instruction.has("alloc")) {
    giveUnknown(instruction);  // Its addresses are in tensor memory.
  } else {
    return false;
  }
  return true;
}

void PtxRun::loadOrStore(Instruction instruction) {
  const llvm::StringRef name = instruction.opcode[0];
  AccessRequest request = at(instruction.addresses[0], instruction.width());
  const std::int64_t width = request.width;
  if (instruction.vectorLength() > 1 || width > kPointerSize) request.shape = Shape::Vector;
  // A load that is never dropped, and that passes the first cache, polls as a volatile one does.
  request.isVolatile =
      instruction.has("volatile") ||
      (name == "ld" && statement_.isVolatile() && (instruction.has("cg") || instruction.has("cv")));
  request.isNonCoherent = name == "ldu" || instruction.has("nc");
  request.acquires = instruction.has("acquire") || instruction.has("acq_rel");
  request.releases = instruction.has("release") || instruction.has("acq_rel");
  if (name == "atom" || name == "red") {
    request.atomic = operationOf(instruction);
  } else if (request.acquires || request.releases || instruction.has("relaxed")) {
    request.atomic = name == "st" ? AtomicOp::Store : AtomicOp::Load;
  }
  // The data follow the address. A cache policy may come after them.
  std::size_t next = name == "atom" ? 2 : 1;
  const auto nextData = [&] {
    return bytesOf(next < instruction.operands.size() ? instruction.operands[next++] : "?", width);
  };
  if (request.isAtomic()) {
    request.scope = scopeOf(instruction, Scope::Device);
    const bool counts = request.atomic == AtomicOp::Increment;
    if (counts || request.atomic == AtomicOp::CompareExchange)
      request.comparand = pack(thread_.pool, nextData(), width);
    if (request.atomic != AtomicOp::Load)
      request.operand = counts ? thread_.pool.constant(1) : pack(thread_.pool, nextData(), width);
    giveBytes(instruction, scalarValue(thread_.memory.update(std::move(request)), width), width);
  } else if (name == "st") {
    request.value = nextData();
    thread_.memory.store(std::move(request));
  } else {
    giveBytes(instruction, thread_.memory.load(std::move(request)), width);
  }
}

/// The first lanes give the rows of the first matrix, and so on.
void PtxRun::moveMatrices(Instruction instruction) {
  constexpr std::int64_t kRowBytes = 16;
  const std::int64_t rows = instruction.has("m16n16") ? 16 : 8;
  const std::int64_t matrices =
      1 + (instruction.has("x2") ? 1 : 0) + (instruction.has("x4") ? 3 : 0);
  AccessRequest request = at(instruction.addresses[0], kRowBytes);
  request.guard = lt(mod(thread_.model.linearThread(), kWarpSize), matrices * rows);
  request.shape = Shape::Vector;
  const bool stores = instruction.opcode[0] == "stmatrix";
  if (stores) request.value = scalarValue(thread_.run.groupValue(key(5), {}, kData), kRowBytes);
  inLockStep(thread_, &statement_, [&] { thread_.memory.move(std::move(request), stores); });
  giveData(instruction);
}

void PtxRun::copy(Instruction instruction) {
  const std::int64_t bytes = operand(instruction, 2).constant().value_or(0);
  if (bytes <= 0) {
    touch(instruction.addresses[1], false, Completion::CopyGroup);
    return touch(instruction.addresses[0], true, Completion::CopyGroup);
  }
  AccessRequest store = at(instruction.addresses[0], bytes);
  AccessRequest load = at(instruction.addresses[1], bytes);
  load.completion = store.completion = Completion::CopyGroup;
  // A size of the source, or a predicate that skips it, says where zeros are stored instead.
  const std::size_t policies = instruction.has("L2::cache_hint") ? 1 : 0;
  if (instruction.operands.size() > 3 + policies) {
    const Term size = operand(instruction, 3);
    load.guard =
        ptxOperandNumber(instruction.operands[3]) || size.is(Op::Constant) || !size.isCondition()
            ? truth(size)
            : !size;
  }
  const Term reads = load.guard;
  store.value = thread_.memory.load(std::move(load));
  if (reads.exists())
    store.value = choose(reads, store.value, scalarValue(thread_.pool.constant(0), bytes));
  if (bytes > kPointerSize) store.shape = Shape::Vector;
  thread_.memory.store(std::move(store));
}

/// Bulk and tensor copies, and the stores and reductions that signal an mbarrier.
void PtxRun::copyInBulk(Instruction instruction) {
  const PtxAddress& to = instruction.addresses[0];
  const PtxAddress& from = instruction.addresses[1];
  const bool isCopy = instruction.opcode[0] == "cp";
  const bool reduces = instruction.has("reduce");
  if (instruction.has("multicast::cluster")) inAnotherBlock(thread_, placeAt(to).address, key(4));
  if (!isCopy || instruction.addresses.size() > 2)
    useBarrier(thread_, &statement_, placeAt(instruction.addresses.back()));
  if (isCopy && !reduces && !instruction.has("tensor")) {
    return copyBytes(thread_, &statement_, placeAt(to), placeAt(from), operand(instruction, 2),
                     {Completion::Unknown});
  }
  // A tensor map is opaque: neither the global memory behind it nor the size of a tile is known.
  const bool loadsTensor = instruction.has("tensor") && !instruction.has("bulk_group");
  const bool storesTensor = instruction.has("tensor") && !loadsTensor;
  if (isCopy && !loadsTensor) touch(from, false, Completion::Unknown);
  touch(storesTensor ? PtxAddress{} : to, true, Completion::Unknown);
}

/// A descriptor holds a shared address among its bits.
void PtxRun::readThroughDescriptors(Instruction instruction) {
  Terms objects;
  bool isLost = false;
  for (const llvm::StringRef source : llvm::drop_begin(instruction.operands)) {
    if (source.starts_with("{") || source.starts_with("[")) continue;
    const Term descriptor = valueOf(source);
    const Terms found = collect(descriptor, 0, [&](Term part) {
      return part.is(Role::Address) &&
             thread_.model.objects[part->symbol->index].space == Space::Shared;
    });
    llvm::append_range(objects, found);
    isLost |= found.empty() && descriptor.has(kUnknown | kData) && !descriptor.isCondition();
  }
  if ((isLost || objects.empty()) && !thread_.run.rehearsing)
    thread_.run.noteGap("the shared memory behind a matrix descriptor is not known", true);
  for (const Term object : objects) {
    AccessRequest request = bytesAt(thread_, &statement_, object, 0, nullptr);
    request.completion = Completion::Unknown;
    thread_.memory.touch(request, "what a matrix descriptor covers");
    if (instruction.has("cta_group::2")) inAnotherBlock(thread_, object, key(5));
  }
  giveData(instruction);
}

}  // namespace crl
