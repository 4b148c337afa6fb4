#include "symbolic/read_uses.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace crl {
namespace {

/// Beyond these, a read counts as used: long computations are not written to be thrown away.
constexpr std::size_t kMostReads = 8;
/// Under a larger condition, a read counts as always used.
constexpr unsigned kLargestCondition = 100;

}  // namespace

void ReadUses::initialise(const void* variable, llvm::function_ref<void()> initialiser) {
  if (run_.rehearsing || run_.onHost) return initialiser();
  std::vector<Access>& accesses = run_.model.accesses;
  const std::size_t first = accesses.size();
  Reads reads;
  {
    const llvm::SaveAndRestore pending(pending_, &reads);
    initialiser();
  }
  for (std::size_t index = first; index < accesses.size(); ++index) {
    accesses[index].isUsed = run_.pool.boolean(false);
    reads.push_back({index, run_.pool.boolean(true)});
  }
  if (reads.size() > kMostReads) {
    for (const Held& read : std::exchange(reads, {})) noteUse(read);
  }
  if (reads.empty()) return void(held_.erase(variable));
  held_[variable] = std::move(reads);
}

void ReadUses::noteMention(const void* variable) {
  const auto found = held_.find(variable);
  if (found == held_.end() || run_.rehearsing) return;
  for (const Held& read : found->second) {
    if (!run_.model.accesses[read.access].isUsed.exists()) continue;
    if (pending_ == nullptr) {
      noteUse(read);
    } else {
      pending_->push_back({read.access, read.condition && run_.path});
    }
  }
}

void ReadUses::noteUse(const Held& read) {
  Access& access = run_.model.accesses[read.access];
  if (!access.isUsed.exists()) return;
  const Term used = access.isUsed || beyond(read.condition && run_.path, access.guard);
  access.isUsed = used.isTrue() || used->size > kLargestCondition ? Term() : used;
}

}  // namespace crl
