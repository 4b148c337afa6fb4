#include "executor/hazards.h"

#include <llvm/IR/IntrinsicInst.h>

#include "executor/code/slices.h"

namespace crl::executor {
namespace {

const llvm::Instruction& originOf(std::uint32_t site, const Program& program) {
  return *program.sites[site].origin;
}

bool changesBits(const llvm::Instruction& store) {
  const auto* plain = llvm::dyn_cast<llvm::StoreInst>(&store);
  const auto* value =
      plain != nullptr ? llvm::dyn_cast<llvm::Instruction>(plain->getValueOperand()) : nullptr;
  while (llvm::isa_and_nonnull<llvm::TruncInst>(value))
    value = llvm::dyn_cast<llvm::Instruction>(value->getOperand(0));
  return value != nullptr && value->isBitwiseLogicOp();
}

std::optional<Hazard> hazardOfRead(const Race& race, const Access& store, const Access& read,
                                   const Program& program) {
  const llvm::Instruction& writer = originOf(store.site, program);
  const llvm::Instruction& reader = originOf(read.site, program);
  if (store.isAtomic && read.operation == kNone && store.operation == kNone) {
    if (read.isAtomic) return Hazard::NarrowScope;
    // The seed of a compare-and-swap loop.
    if (llvm::isa<llvm::AtomicCmpXchgInst, llvm::CallBase>(writer) &&
        llvm::any_of(llvm::drop_begin(writer.operand_values()),
                     [&](const llvm::Value* operand) { return flowsFrom(*operand, reader); }))
      return std::nullopt;
    if (isGuardedBy(writer, reader)) return Hazard::PeekBeforeAtomic;
  }
  if (read.isAtomic && !store.isAtomic) return Hazard::PlainAgainstAtomic;
  const bool isAfterShuffle =
      race.inOneWarp && &store == &race.later && store.collectives != read.collectives;
  if (isAfterShuffle && storesResultOf(writer, reader)) return std::nullopt;
  // Harmless if the test guards nothing else, which a run cannot tell.
  if (store.ownRead == read.site && (store.valueTaint & (kThreadId | kBlockId | kData)) == 0 &&
      !storesResultOf(writer, reader) && isGuardedBy(writer, reader))
    return Hazard::SameValue;
  // An atomic that has changed nothing with these contents may well do so with others.
  if (store.isAtomic && (store.valueTaint & kData) != 0) return Hazard::StaleOrEarlyRead;
  if (read.readsOwnStore && read.value == store.value && read.size == store.size)
    return Hazard::SameValue;
  return Hazard::StaleOrEarlyRead;
}

Hazard hazardOfStores(const Race& race, const Access& store, const Access& other,
                      const Program& program) {
  if (store.operation != kNone || other.operation != kNone) {
    const bool isRepeat = store.site == other.site && store.visit == other.visit &&
                          store.value == other.value && (store.valueTaint & kVague) == 0;
    return isRepeat ? Hazard::SameValue : Hazard::LateStore;
  }
  if (store.isAtomic || other.isAtomic)
    return store.isAtomic && other.isAtomic ? Hazard::NarrowScope : Hazard::PlainAgainstAtomic;
  const llvm::Instruction& writer = originOf(store.site, program);
  const bool isAlike = store.value == other.value && (store.valueTaint & kVague) == 0;
  if (store.ownRead != kNone && !isAlike &&
      storesResultOf(writer, originOf(store.ownRead, program)))
    return changesBits(writer) ? Hazard::PartialUpdate : Hazard::LostUpdate;
  if (store.size != other.size || store.address != other.address)
    return store.value == 0 && other.value == 0 ? Hazard::SameValue : Hazard::MixedWidths;
  if (store.value == other.value) return Hazard::SameValue;
  if (store.ownRead != kNone && isGuardedBy(writer, originOf(store.ownRead, program)))
    return Hazard::LostUpdate;
  if (store.size > sizeof(std::uint64_t) || llvm::isa<llvm::MemIntrinsic>(writer))
    return Hazard::SplitStore;
  return store.site != other.site && race.laterRanBoth ? Hazard::LateStore
                                                       : Hazard::ArbitraryWinner;
}

}  // namespace

std::optional<Clash> classify(const Race& race, bool isStoreLater, const Program& program) {
  Clash clash{&race, isStoreLater, Hazard::StaleOrEarlyRead};
  const Access& store = clash.store();
  const Access& other = clash.other();
  const bool isAlone = race.kind == Race::kOutlivesBlock || race.kind == Race::kBeforeBlock;
  if (isAlone ? !isStoreLater : !store.writes) return std::nullopt;
  if (race.kind != Race::kUnordered) return clash;
  if (race.isLastTicket) return std::nullopt;
  const std::optional<Hazard> hazard = other.writes ? hazardOfStores(race, store, other, program)
                                                    : hazardOfRead(race, store, other, program);
  if (!hazard) return std::nullopt;
  clash.hazard = *hazard;
  if (hazard == Hazard::SameValue) {
    const bool isClaim = store.ownRead != kNone && isGuardedBy(originOf(store.site, program),
                                                               originOf(store.ownRead, program));
    clash.isUnclear = isClaim || ((store.valueTaint | other.valueTaint) & kVague) != 0;
  }
  return clash;
}

bool updatesInPlace(const Access& store, const Program& program, const RunOutcome& outcome) {
  return store.ownRead != kNone &&
         outcome.sites[store.ownRead].addressTaint == outcome.sites[store.site].addressTaint &&
         storesResultOf(originOf(store.site, program), originOf(store.ownRead, program));
}

bool bringsContribution(const Access& update, const Program& program, const RunOutcome& outcome) {
  const llvm::Instruction& store = originOf(update.site, program);
  const auto* plain = llvm::dyn_cast<llvm::StoreInst>(&store);
  const auto* sum =
      plain != nullptr ? llvm::dyn_cast<llvm::BinaryOperator>(plain->getValueOperand()) : nullptr;
  if (sum != nullptr && llvm::isa<llvm::Constant>(sum->getOperand(1)) &&
      sum->getOperand(0) == &originOf(update.ownRead, program))
    return true;
  return llvm::any_of(llvm::zip_equal(program.sites, outcome.sites), [&](const auto& entry) {
    const auto& [site, profile] = entry;
    return !profile.writes && (profile.addressTaint & (kThreadId | kData)) == kThreadId &&
           storesResultOf(store, *site.origin);
  });
}

bool walksSegment(const Access& access, const Program& program) {
  const llvm::Instruction& origin = originOf(access.site, program);
  const llvm::Value* address = llvm::getLoadStorePointerOperand(&origin);
  return flowsFrom(
      address != nullptr ? *address : *origin.getOperand(0), [](const llvm::Instruction& part) {
        const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&part);
        return llvm::isa<llvm::PHINode>(part) ||
               (call != nullptr && call->getCalledFunction()->getName().contains("sreg"));
      });
}

}  // namespace crl::executor
