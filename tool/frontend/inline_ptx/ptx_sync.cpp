#include "frontend/inline_ptx/ptx_run.h"
#include "frontend/library/sync_events.h"

// PTX's barriers, fences and waits.

namespace crl {

Scope PtxRun::scopeOf(Instruction instruction, Scope otherwise) {
  if (instruction.has("cta")) return Scope::Block;
  if (instruction.has("cluster")) return Scope::Cluster;
  return instruction.has("sys") ? Scope::System : otherwise;
}

bool PtxRun::synchronise(Instruction instruction) {
  const llvm::StringRef name = instruction.opcode[0];
  const bool isPlainCopy = name == "cp" && !instruction.has("bulk");
  if (name == "bar" || name == "barrier") {
    barrier(instruction);
  } else if (name == "mbarrier" || (isPlainCopy && instruction.has("mbarrier")) ||
             (name == "tcgen05" && instruction.has("commit"))) {
    mbarrier(instruction);
  } else if (name == "membar" || name == "fence") {
    // These order only some kinds of access, and so hand over no ordinary store.
    const bool isPartial = instruction.has("proxy") || instruction.has("mbarrier_init");
    if (isPartial) return true;
    if (llvm::any_of(instruction.opcode, [](auto part) { return part.contains("sync_restrict"); }))
      return false;
    addSync(thread_, &statement_,
            {.kind = SyncKind::Fence,
             .scope = scopeOf(instruction, Scope::Device),
             .acquires = !instruction.has("release"),
             .releases = !instruction.has("acquire")});
  } else if (isPlainCopy && instruction.addresses.empty()) {
    const bool isForAll = instruction.has("wait_all");
    if (isForAll || instruction.has("commit_group")) commitCopies(thread_, &statement_);
    if (isForAll || instruction.has("wait_group")) {
      awaitCopies(thread_, &statement_,
                  isForAll ? thread_.pool.constant(0) : operand(instruction, 0));
    }
  } else if (instruction.has("wait_group")) {
    addOpaque(thread_, &statement_, {Scope::Thread}, kWaits,
              "a wait for bulk copies or matrix products");
  } else {
    return instruction.has("commit_group") || (name == "wgmma" && instruction.has("fence")) ||
           llvm::is_contained({"nanosleep", "griddepcontrol", "setmaxnreg", "pmevent", "brkpt"},
                              name);
  }
  return true;
}

void PtxRun::barrier(Instruction instruction) {
  if (instruction.has("warp")) return addWarpBarrier(thread_, &statement_, operand(instruction, 0));
  const bool onlyArrives = instruction.has("arrive");
  if (instruction.has("cluster")) {
    if (instruction.has("relaxed")) return arriveRelaxedAtCluster(thread_, &statement_);
    return passGroupBarrier(thread_, &statement_, kClusterBarrier, onlyArrives ? kSignals : kWaits);
  }
  // A reduction has its result before the number and the count, and its vote after them.
  const std::size_t first = instruction.has("red") ? 1 : 0;
  const bool hasCount = instruction.operands.size() > 2 * first + 1;
  if (onlyArrives && !hasCount) return unmodelled(instruction);
  passNamedBarrier(thread_, &statement_, operand(instruction, first),
                   hasCount ? operand(instruction, first + 1) : Term(),
                   onlyArrives ? kSignals : kBoth);
  giveUnknown(instruction);
}

void PtxRun::mbarrier(Instruction instruction) {
  if (!instruction.addresses.empty()) {
    const bool waits = instruction.has("test_wait") || instruction.has("try_wait");
    const bool startsOrEnds = instruction.has("init") || instruction.has("inval");
    Half half = waits ? kWaits : kSignals;
    if (startsOrEnds) half = kNeither;
    // The arrival of another instruction waits for the thread's asynchronous accesses first.
    if (instruction.opcode[0] != "mbarrier") half = kBoth;
    const bool isRemote = instruction.has("shared::cluster") || instruction.has("cluster");
    useMbarrier(thread_, &statement_, placeAt(instruction.addresses[0]), half,
                isRemote ? Scope::Cluster : Scope::Block,
                startsOrEnds ? operand(instruction, 1) : Term());
  }
  giveUnknown(instruction);
}

}  // namespace crl
