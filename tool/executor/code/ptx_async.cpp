#include <llvm/ADT/StringExtras.h>

#include "executor/code/ptx_compiler.h"

namespace crl::executor {

using llvm::StringRef;

/// Along K, in one instruction. A sparse A is packed, so B has twice as many.
constexpr std::uint32_t kOperandRowBytes = 32;

bool PtxCompiler::compileCopy() {
  if (has("mbarrier")) {
    return add({.kind = EffectKind::ArriveAfter,
                .in = {address(0), kZero},
                .flags = has("noinc") ? 0 : kKeepsPending});
  }
  const Slot bytes = source(2);
  const bool hasFourth = operandCount() > (has("L2::cache_hint") ? 4 : 3);
  Slot available = hasFourth ? source(3) : bytes;
  // A register of the statement's own is the predicate that ignores the source.
  if (hasFourth && code_.ptxRegisters.contains(operand(3)))
    available = code_.select(available, kZero, bytes);
  return add({EffectKind::AsyncCopy, {address(0, true), address(1, false), bytes, available}});
}

bool PtxCompiler::compileBulkCopy() {
  if (has("prefetch")) return true;
  const auto spaces = llvm::filter_to_vector(
      now_->opcode, [](StringRef part) { return part == "global" || part.starts_with("shared"); });
  if (spaces.size() != 2) return false;
  code_.program.usesProxies = true;
  const bool toShared = spaces[0] != "global";
  const bool isTensor = has("tensor");
  const std::size_t barrier = isTensor ? 2 : 3;
  const bool multicasts = has("multicast::cluster");
  code_.program.usesClusters |= multicasts;
  const bool hasOffsets = operand(barrier + 1).starts_with("{");
  Effect copy{.kind = isTensor ? EffectKind::TensorCopy : EffectKind::BulkCopy,
              .flags = (toShared ? kWrites : 0) | (has("reduce") ? kAtomic : 0) |
                       (has("cta_group::2") ? kInPairs : 0)};
  if (isTensor) {
    copy.in = {address(toShared ? 0 : 1, true), address(toShared ? 1 : 0, false), kZero};
  } else {
    copy.in = {address(0, toShared), address(1, spaces[1] != "global"), source(2)};
  }
  copy.in.append({toShared ? address(barrier, true) : kZero,
                  multicasts ? source(barrier + (hasOffsets ? 2 : 1)) : kZero});
  return add(std::move(copy));
}

bool PtxCompiler::compileWgmma() {
  if (has("fence")) return true;
  const auto* shape =
      llvm::find_if(now_->opcode, [](StringRef part) { return part.starts_with("m64n"); });
  unsigned columns = 0;
  if (shape == now_->opcode.end() || shape->drop_front(4).consumeInteger(10, columns)) return false;
  code_.program.usesProxies = true;
  const bool isInRegisters = operand(1).starts_with("{");
  // Only the 16-bit types have the operands that transpose, after three that scale.
  const std::size_t first = has("sp") ? 8 : 6;
  const Slot transposesA = isInRegisters ? kZero : sourceOr(first, 0);
  const Slot transposesB = sourceOr(isInRegisters ? first : first + 1, 0);
  const auto isOn = [&](Slot flag) { return code_.compute("ne", 32, flag); };
  if (!isInRegisters)
    add({.kind = EffectKind::Wgmma,
         .in = {source(1), code_.constant(64), isOn(transposesA), code_.constant(1)},
         .size = kOperandRowBytes,
         .queue = Queue::Wgmma});
  add({.kind = EffectKind::Wgmma,
       .in = {source(2), code_.constant(columns), isOn(transposesB), kZero},
       .size = kOperandRowBytes * (has("sp") ? 2 : 1),
       .queue = Queue::Wgmma});
  return giveVague();
}

/// Tensor memory is not followed, only what these do to shared memory.
bool PtxCompiler::compileTcgen05() {
  const StringRef name = now_->opcode.size() > 1 ? now_->opcode[1].split("::").first : "";
  if (llvm::is_contained({"dealloc", "relinquish_alloc_permit", "fence", "wait", "st", "shift"},
                         name))
    return true;
  if (name == "ld") return giveVague();
  const unsigned pairs = has("cta_group::2") ? kInPairs : 0;
  code_.program.usesClusters |= pairs != 0 || has("multicast::cluster");
  if (name == "alloc") {
    code_.when(code_.compute("eq", 32, code_.special(Op::ThreadRegister, kLane)), [&] {
      add({.kind = EffectKind::Store,
           .in = {address(0, true)},
           .size = 4,
           .parts = {{kZero, 0, 4}}});
    });
    return add({EffectKind::WarpBarrier, {code_.constant(~0U)}});
  }
  if (name == "commit")
    return add({.kind = EffectKind::ArriveAfter,
                .in = {address(0, true), sourceOr(1, 0)},
                .queue = Queue::Tcgen05});
  if (name != "mma" && name != "cp") return false;
  code_.program.usesProxies = true;
  const auto read = [&](std::size_t index, Slot rows, Slot transposes, std::uint32_t bytes) {
    add({.kind = EffectKind::Wgmma,
         .in = {source(index), rows, transposes, kZero},
         .flags = pairs,
         .size = bytes,
         .queue = Queue::Tcgen05});
  };
  if (name == "cp") {
    // Its shape reads as "128x256b".
    for (const StringRef part : now_->opcode) {
      const auto [height, width] = part.split('x');
      unsigned rows = 0;
      unsigned bits = 0;
      if (!llvm::to_integer(height, rows) || !llvm::to_integer(width.rtrim('b'), bits)) continue;
      read(1, code_.constant(rows), kZero, bits / 8);
      return true;
    }
    return false;
  }
  const Slot descriptor = source(has("sp") ? 4 : 3);
  const auto field = [&](unsigned position, unsigned length, unsigned shift) {
    const Slot bits =
        code_.compute("bfe", 32, descriptor, code_.constant(position), code_.constant(length));
    return code_.compute("shl", 32, bits, code_.constant(shift));
  };
  // Each block of a pair holds half of the rows of both operands.
  const unsigned halving = pairs != 0 ? 1 : 0;
  if (!operand(1).starts_with("["))
    read(1, field(24, 5, 4 - halving), field(15, 1, 0), kOperandRowBytes);
  read(2, field(17, 6, 3 - halving), field(16, 1, 0), kOperandRowBytes * (has("sp") ? 2 : 1));
  return true;
}

bool PtxCompiler::compileAsync() {
  if (family() == "tcgen05") return compileTcgen05();
  if (family() == "tensormap") return true;
  if ((family() == "st" || family() == "red") && has("async")) {
    if (type().bits < 8 || operandCount() != 3) return false;
    Effect store{.kind = EffectKind::AsyncStore,
                 .in = {address(0), address(2)},
                 .flags = family() == "red" ? kAtomic : 0,
                 .scope = Scope::Cluster};
    addParts(store, llvm::map_to_vector(ptxRegisters(operand(1)),
                                        [&](StringRef name) { return source(name); }));
    return add(std::move(store));
  }
  if (family() != "cp" && family() != "wgmma") return false;
  const Queue queue = family() == "wgmma" ? Queue::Wgmma : has("bulk") ? Queue::Bulk : Queue::Copy;
  if (has("commit_group") || has("wait_all")) add({.kind = EffectKind::Commit, .queue = queue});
  if (has("wait_group") || has("wait_all")) {
    add({.kind = EffectKind::WaitForGroups,
         .in = {sourceOr(0, 0)},
         .flags = has("read") ? kOnlyReads : 0,
         .queue = queue});
  }
  if (has("commit_group") || has("wait_group") || has("wait_all")) return true;
  if (queue == Queue::Wgmma) return compileWgmma();
  return queue == Queue::Bulk ? compileBulkCopy() : compileCopy();
}

}  // namespace crl::executor
