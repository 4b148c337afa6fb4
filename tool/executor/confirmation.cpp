#include "executor/confirmation.h"

namespace crl::executor {
namespace {

/// Pairs of runs that are made only to confirm races.
constexpr std::size_t kConfirmations = 3;

bool haveSameSites(const Race& a, const Race& b) {
  return a.kind == b.kind &&
         std::minmax(a.earlier.site, a.later.site) == std::minmax(b.earlier.site, b.later.site);
}

/// The same two accesses of the same two threads, in whichever blocks and order.
bool isSameRace(const Race& a, const Race& b) {
  const auto sides = [](const Race& race) {
    const std::tuple earlier(race.earlier.site, race.earlier.visit, race.earlierThread.thread);
    const std::tuple later(race.later.site, race.later.visit, race.laterThread.thread);
    return std::tuple(std::min(earlier, later), std::max(earlier, later), race.kind,
                      race.earlierThread.block == race.laterThread.block);
  };
  return sides(a) == sides(b);
}

bool isValid(const Trial* trial) { return trial != nullptr && trial->isValid(); }

/// The taints of the arguments that have the values of `trial` in all the valid `others`.
Taint unchangedArguments(const Trial& trial, llvm::ArrayRef<const Trial*> others) {
  Taint unchanged = 0;
  for (const auto [argument, pieces] : llvm::enumerate(trial.sample.plan.arguments)) {
    for (const auto [index, piece] : llvm::enumerate(pieces)) {
      const auto differs = [&](const Trial* other) {
        return isValid(other) &&
               other->sample.plan.arguments[argument][index].value.bits != piece.value.bits;
      };
      if (llvm::none_of(others, differs)) unchanged |= piece.value.taint;
    }
  }
  return unchanged;
}

bool shows(const Trial* trial, const Race& race,
           llvm::function_ref<bool(const Race&, const Race&)> areAlike = haveSameSites) {
  return isValid(trial) &&
         llvm::any_of(trial->outcome.races, [&](const Race& seen) { return areAlike(race, seen); });
}

}  // namespace

std::array<const Trial*, 2> Confirmer::scattered(const Trial& trial, Taint taint) {
  for (const auto& [base, changed, runs] : confirmations_) {
    if (base == &trial && (taint & ~changed) == 0 && ((taint ^ changed) & kData) == 0) return runs;
  }
  if (confirmations_.size() == kConfirmations) return {};
  // So that one pair serves for most races of the trial.
  for (const Race& race : trial.outcome.races)
    taint |= (race.earlier.addressTaint | race.later.addressTaint) & kArguments;
  const std::array runs{search_.scatter(trial, taint, false), search_.scatter(trial, taint, true)};
  confirmations_.emplace_back(&trial, taint, runs);
  return runs;
}

Confirmation Confirmer::confirm(const Clash& clash, const Trial& trial, Taint taint,
                                bool isOfRemainder) {
  const Race& race = *clash.race;
  // Shared memory is laid out by the kernel itself, and a missing barrier shows in any layout.
  const bool lacksBarrier =
      (isShared(race.later) || isOfRemainder) &&
      llvm::is_contained({Hazard::StaleOrEarlyRead, Hazard::PlainAgainstAtomic, Hazard::LateStore},
                         clash.hazard);
  auto runs = scattered(trial, taint);
  const auto reachesBoth = [&](const Trial* other) {
    return other != nullptr && other->outcome.reached[race.earlier.site] &&
           other->outcome.reached[race.later.site];
  };
  // Only some contents lead to that code, so others say nothing of it.
  if (lacksBarrier && (taint & kData) != 0 && llvm::none_of(runs, reachesBoth)) {
    if (taint == kData) return Confirmation::SameSites;
    runs = scattered(trial, taint & ~kData);
  }
  // The kernel itself has rejected the other shapes.
  if (llvm::none_of(runs, isValid))
    return runs[0] != nullptr && (taint & ~space_.blockBits()) == 0 ? Confirmation::SameRace
                                                                    : Confirmation::None;
  // A stride that the facts have kept from changing may still be too small for its row.
  const Taint strides = taint & (race.earlier.addressTaint | race.later.addressTaint) & kArguments &
                        unchangedArguments(trial, runs);
  if (strides != 0 && !isShared(race.later) && !race.earlier.isAtomic && !race.later.isAtomic)
    return Confirmation::None;
  if (llvm::all_of(runs, [&](const Trial* t) { return !isValid(t) || shows(t, race, isSameRace); }))
    return Confirmation::SameRace;
  // On sorted contents a scatter may leave each value with the thread that reads it back.
  const bool isOneSided = ((race.earlier.addressTaint ^ race.later.addressTaint) & kData) != 0;
  if (lacksBarrier && isOneSided && shows(runs[0], race)) return Confirmation::SameSites;
  const auto shown = llvm::count_if(runs, [&](const Trial* t) { return shows(t, race); });
  const auto telling =
      llvm::count_if(runs, [&](const Trial* t) { return isValid(t) && reachesBoth(t); });
  return lacksBarrier && shown > 0 && shown == telling ? Confirmation::SameSites
                                                       : Confirmation::None;
}

bool Confirmer::needsRandomOffsets(const Race& race) const {
  return walksSegment(race.earlier, program_) && walksSegment(race.later, program_) &&
         llvm::none_of(search_.trials(), [&](const Trial& trial) {
           return trial.choice.contents.kind != MemoryFill::kRandom && shows(&trial, race);
         });
}

bool Confirmer::needsUnsortedOffsets(const Race& race) const {
  return !isShared(race.later) && (race.earlier.control & race.later.control & kData) != 0 &&
         needsRandomOffsets(race);
}

bool Confirmer::mayLeaveRow(const Race& race, const Trial& trial) {
  if (!needsRandomOffsets(race)) return false;
  if (!inRows_) inRows_ = search_.keepToRows(trial);
  return !shows(*inRows_, race);
}

}  // namespace crl::executor
