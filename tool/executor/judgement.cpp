#include "executor/judgement.h"

namespace crl::executor {
namespace {

/// Pairs of runs that are made only to confirm races.
constexpr std::size_t kConfirmations = 3;

constexpr const char* kOnlySomeLaunches =
    "it races in some of the launches that were run, which its callers may rule out";
constexpr const char* kOnlySomeContents =
    "it races for some contents of memory, which the program may rule out";
constexpr const char* kOutOfRange =
    "it races where a subscript or a shift is out of range, which the program may rule out";

bool isShared(const Access& access) { return regionOf(access.address) == kShared; }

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

/// Whether each of the two threads is steered by data that it has loaded for itself.
bool areBothPrivate(const Race& race, Taint first, Taint second) {
  const Taint own =
      kThreadData | (race.earlierThread.block != race.laterThread.block ? kBlockData : 0);
  return (first & own) != 0 && (second & own) != 0;
}

/// The taints of the arguments that have the values of `trial` in all the valid `others`.
Taint unchangedArguments(const Trial& trial, llvm::ArrayRef<const Trial*> others) {
  Taint unchanged = 0;
  for (const auto [argument, pieces] : llvm::enumerate(trial.sample.plan.arguments)) {
    for (const auto [index, piece] : llvm::enumerate(pieces)) {
      const auto differs = [&](const Trial* other) {
        return other != nullptr && other->isValid() &&
               other->sample.plan.arguments[argument][index].value.bits != piece.value.bits;
      };
      if (llvm::none_of(others, differs)) unchanged |= piece.value.taint;
    }
  }
  return unchanged;
}

/// What is left of a race once the invented numbers behind its addresses have changed.
enum class Confirmation : std::uint8_t { None, SameSites, SameRace };

/// A stride or an index that keeps two accesses apart would have parted them in the other runs.
Assumptions assumptionsInDoubt(const Race& race, Confirmation confirmation) {
  Assumptions names;
  if (confirmation != Confirmation::SameRace) names = {Assumption::Layout};
  if (overruns(race)) names.insert(Assumption::InBounds);
  if ((race.earlier.addressTaint & race.later.addressTaint & kData) == 0) return names;
  names.insert(Assumption::SortedOffsets);
  if (confirmation != Confirmation::SameRace) names.insert(Assumption::InBounds);
  return names;
}

class Judge {
 public:
  Judge(Search& search, const Program& program, const LaunchSpace& space,
        const std::vector<bool>& wanted)
      : search_(search), program_(program), space_(space), wanted_(wanted) {}

  Judgement run() {
    std::vector<std::pair<Clash, const Trial*>> clashes;
    for (const Trial& trial : search_.trials()) {
      for (const Race& race :
           trial.isValid() ? llvm::ArrayRef(trial.outcome.races) : llvm::ArrayRef<Race>()) {
        if (overlapsRows(race, trial) || needsUnclearCounter(race, trial)) continue;
        for (const bool isStoreLater : {true, false}) {
          const bool isWanted = race.kind != Race::kUnordered ||
                                wanted_[(isStoreLater ? race.later : race.earlier).site];
          if (const auto clash = isWanted ? classify(race, isStoreLater, program_) : std::nullopt)
            clashes.emplace_back(*clash, &trial);
        }
      }
    }
    noteCoverage();
    noteDivergence();
    // The worst first, and of those the plainest launch and the threads that are furthest apart.
    std::ranges::stable_sort(clashes, std::greater(), [](const auto& entry) {
      const auto& [clash, trial] = entry;
      return std::tuple(clash.race->kind == Race::kUnordered, classOf(clash.hazard),
                        !trial->choice.isRagged, !clash.other().writes, !clash.race->inOneWarp);
    });
    for (const auto& [clash, trial] : clashes) weigh(clash, *trial);
    return std::move(result_);
  }

 private:
  bool overlapsRows(const Race& race, const Trial& trial) const {
    return !isShared(race.later) && ((race.earlier.addressTaint | race.later.addressTaint) &
                                     search_.strides() & ~trial.choice.widened) != 0;
  }

  /// Sorted contents start counters at offsets, which `starts-clear` rules out for tickets.
  static bool needsUnclearCounter(const Race& race, const Trial& trial) {
    return trial.choice.contents.kind == MemoryFill::kSorted &&
           trial.outcome.synchronisesByMemory &&
           ((race.earlier.addressTaint | race.later.addressTaint) & (kTicket | kData)) == 0;
  }

  void noteCoverage() {
    result_.isReached.resize(program_.sites.size());
    result_.failure = "the executor found no launch that meets the facts";
    bool isAnyWhole = false;
    std::string doubt;
    for (const Trial& trial : search_.trials()) {
      const RunOutcome& outcome = trial.outcome;
      if (!outcome.reason.empty())
        result_.failure = outcome.ending == RunOutcome::kUnknown
                              ? outcome.reason
                              : "in the executor, " + outcome.reason;
      if (outcome.ending == RunOutcome::kUnknown) doubt = outcome.reason;
      if (!trial.isWhole) continue;
      isAnyWhole = true;
      if (!outcome.doubt.empty() && !trial.choice.isRagged) doubt = outcome.doubt;
      for (std::uint32_t site = 0; site < outcome.reached.size(); ++site) {
        if (outcome.reached[site]) result_.isReached[site] = true;
      }
    }
    for (const auto& [site, reason] : search_.blindSpots()) {
      if (wanted_[site]) result_.doubts[site] = reason;
    }
    if (search_.lacksLastBlock())
      doubt = "it draws tickets in a grid that is too large to run whole";
    if (isAnyWhole) result_.failure = doubt;
  }

  bool isSureLaunch(const Trial& trial) const {
    return trial.sample.meetsAllFacts && (!trial.choice.isRagged || space_.isExact());
  }

  /// A store that no power of two reaches, such as that of padding, shows that the kernel is meant
  /// for other sizes too. Another thread of its block needs a barrier to read it.
  bool readsRemainder(const Clash& clash, const Trial& trial) const {
    const Taint addresses = clash.store().addressTaint | clash.other().addressTaint;
    // Two sizes may have a relation that only the callers know.
    const Taint size = addresses & kArguments & ~trial.choice.widened & ~space_.blockBits();
    const llvm::ArrayRef<Input> inputs = space_.inputs();
    const Input* input = std::ranges::find(inputs, size, &Input::ownBit);
    if (size == 0 || input == inputs.end() || (addresses & kData) != 0 ||
        !trial.sample.meetsAllFacts || clash.hazard != Hazard::StaleOrEarlyRead ||
        clash.storeThread().block != clash.otherThread().block)
      return false;
    return llvm::none_of(search_.trials(), [&](const Trial& other) {
      return other.outcome.reached[clash.store().site] &&
             llvm::isPowerOf2_64(other.sample.inputs[input - inputs.begin()]);
    });
  }

  /// The host's conditions may be on values that were not followed, so that no sample meets them. A
  /// fault in the stages of a pipeline, at addresses that ids alone decide, does not need one to.
  bool needsNoFacts(const Race& race, const Trial& trial) const {
    const auto isUnscaled = [](const auto& entry) {
      const auto& [input, value] = entry;
      return input.kind != Input::kLargeConstant || value == input.usual;
    };
    return isShared(race.later) && race.kind == Race::kUnordered &&
           (race.earlier.operation != kNone || race.later.operation != kNone) &&
           ((race.earlier.addressTaint | race.later.addressTaint) & ~(kThreadId | kBlockId)) == 0 &&
           space_.blockBits() == 0 && !trial.choice.isRagged && !trial.choice.nullPointer &&
           llvm::all_of(llvm::zip(space_.inputs(), trial.choice.inputs), isUnscaled) &&
           llvm::none_of(search_.trials(), [](const Trial& t) { return t.sample.meetsAllFacts; });
  }

  void noteDivergence() {
    const auto diverges = [](const Trial& trial) {
      return trial.isValid() && trial.outcome.divergence.has_value();
    };
    const auto first = llvm::find_if(search_.trials(), diverges);
    if (first == search_.trials().end()) return;
    const Trial& trial = *first;
    const Divergence& divergence = *trial.outcome.divergence;
    const bool isAlways = llvm::all_of(
        search_.trials(), [&](const Trial& other) { return !other.isWhole || diverges(other); });
    const bool isUsualLaunch =
        &trial == &*llvm::find_if(search_.trials(), std::mem_fn(&Trial::isValid));
    const bool isShapeKnown =
        space_.blockBits() == 0 && (space_.cluster() || !program_.usesClusters);
    const bool isSure = isSureLaunch(trial) && (divergence.control & kVague) == 0 &&
                        (isShapeKnown || !divergence.hangs) &&
                        (isAlways || ((divergence.control & kData) == 0 && isShapeKnown &&
                                      (space_.isExact() || (divergence.hangs && isUsualLaunch))));
    if (isSure && !divergence.followsRace) result_.divergent = &trial;
    if (!trial.choice.isRagged && (isSure || (divergence.control & kData) == 0))
      result_.failure = "in a launch that the executor ran, some threads never come to a barrier";
  }

  /// Two more runs with other values of `taint`. Either may be null.
  std::array<const Trial*, 2> scattered(const Trial& trial, Taint taint) {
    for (const auto& [base, changed, runs] : confirmations_) {
      if (base == &trial && (taint & ~changed) == 0 && ((taint ^ changed) & kData) == 0)
        return runs;
    }
    if (confirmations_.size() == kConfirmations) return {};
    // So that one pair serves for most races of the trial.
    for (const Race& race : trial.outcome.races)
      taint |= (race.earlier.addressTaint | race.later.addressTaint) & kArguments;
    const std::array runs{search_.scatter(trial, taint, false),
                          search_.scatter(trial, taint, true)};
    confirmations_.emplace_back(&trial, taint, runs);
    return runs;
  }

  Confirmation confirm(const Clash& clash, const Trial& trial, Taint taint, bool isOfRemainder) {
    const Race& race = *clash.race;
    // Shared memory is laid out by the kernel itself, and a missing barrier shows in any layout.
    const bool lacksBarrier = (isShared(race.later) || isOfRemainder) &&
                              llvm::is_contained({Hazard::StaleOrEarlyRead,
                                                  Hazard::PlainAgainstAtomic, Hazard::LateStore},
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
    const auto has = [&](const Trial* other, auto isAlike) {
      return other != nullptr && other->isValid() &&
             llvm::any_of(other->outcome.races,
                          [&](const Race& seen) { return isAlike(race, seen); });
    };
    const auto isValid = [](const Trial* other) { return other != nullptr && other->isValid(); };
    // The kernel itself has rejected the other shapes.
    if (llvm::none_of(runs, isValid))
      return runs[0] != nullptr && (taint & ~space_.blockBits()) == 0 ? Confirmation::SameRace
                                                                      : Confirmation::None;
    const auto allShow = [&](auto isAlike) {
      return llvm::all_of(
          runs, [&](const Trial* other) { return !isValid(other) || has(other, isAlike); });
    };
    // A stride that the facts have kept from changing may still be too small for its row.
    const Taint strides = taint & (race.earlier.addressTaint | race.later.addressTaint) &
                          kArguments & unchangedArguments(trial, runs);
    if (strides != 0 && !isShared(race.later) && !race.earlier.isAtomic && !race.later.isAtomic)
      return Confirmation::None;
    if (allShow(isSameRace)) return Confirmation::SameRace;
    // On sorted contents a scatter may leave each value with the thread that reads it back.
    const bool isOneSided = ((race.earlier.addressTaint ^ race.later.addressTaint) & kData) != 0;
    if (lacksBarrier && isOneSided && has(runs[0], haveSameSites)) return Confirmation::SameSites;
    const auto shown = llvm::count_if(runs, [&](const Trial* t) { return has(t, haveSameSites); });
    const auto telling =
        llvm::count_if(runs, [&](const Trial* t) { return isValid(t) && reachesBoth(t); });
    return lacksBarrier && shown > 0 && shown == telling ? Confirmation::SameSites
                                                         : Confirmation::None;
  }

  static bool shows(const Trial& trial, const Race& race) {
    return trial.isValid() && llvm::any_of(trial.outcome.races, [&](const Race& seen) {
             return haveSameSites(race, seen);
           });
  }

  /// Whether both accesses add to what they have loaded, and meet only where that is random.
  bool needsRandomOffsets(const Race& race) const {
    return walksSegment(race.earlier, program_) && walksSegment(race.later, program_) &&
           llvm::none_of(search_.trials(), [&](const Trial& trial) {
             return trial.choice.contents.kind != MemoryFill::kRandom && shows(trial, race);
           });
  }

  /// Only unsorted offsets make segments overlap, and `sorted-offsets` rules those out.
  bool needsUnsortedOffsets(const Race& race) const {
    return !isShared(race.later) && (race.earlier.control & race.later.control & kData) != 0 &&
           needsRandomOffsets(race);
  }

  /// `in-bounds` keeps a loaded index inside the row that it is added to.
  bool mayLeaveRow(const Race& race, const Trial& trial) {
    if (!needsRandomOffsets(race)) return false;
    if (!inRows_) inRows_ = search_.keepToRows(trial);
    return *inRows_ == nullptr || !shows(**inRows_, race);
  }

  bool overrunsByInvention(const Access& access) const {
    const Taint invented = kData | (kArguments & ~space_.blockBits() & ~space_.constantBits());
    return (access.addressTaint & kOverrun) != 0 && (access.addressTaint & invented) != 0;
  }

  void weigh(const Clash& clash, const Trial& trial) {
    const Race& race = *clash.race;
    const std::uint32_t site = clash.store().site;
    const auto known = result_.confirmedRaces.find(site);
    if (known != result_.confirmedRaces.end() && !known->second.isKeptApartByData) return;
    // The order that would mend that race may well mend this one.
    const auto sharesSite = [&](const auto& entry) {
      const Race& other = *entry.second.clash.race;
      return other.kind == Race::kUnordered && entry.second.clash.hazard != Hazard::SameValue &&
             llvm::is_contained({other.earlier.site, other.later.site}, race.later.site);
    };
    if (race.kind != Race::kUnordered && llvm::any_of(result_.confirmedRaces, sharesSite)) return;
    const Taint addresses = race.earlier.addressTaint | race.later.addressTaint;
    const Taint controls = race.earlier.control | race.later.control;
    const auto doubt = [&](const char* reason) { result_.doubts.try_emplace(site, reason); };
    if (((addresses | controls) & kVague) != 0 || clash.isUnclear) return doubt(kVagueValues);
    // Were it real, a race of equal values would still leave its store tested.
    const auto doubtIfHarmful = [&](const char* reason) {
      if (clash.hazard != Hazard::SameValue) doubt(reason);
    };
    const Taint gap = race.earlier.addressTaint ^ race.later.addressTaint;
    const bool isOfRemainder = readsRemainder(clash, trial);
    if ((!isSureLaunch(trial) && !isOfRemainder && !needsNoFacts(race, trial)) ||
        (gap & space_.movedBits()) != 0)
      return doubtIfHarmful(kOnlySomeLaunches);
    if (overrunsByInvention(race.earlier) || overrunsByInvention(race.later))
      return doubtIfHarmful(kOutOfRange);
    const bool isBlind = llvm::is_contained({Hazard::SameValue, Hazard::ArbitraryWinner,
                                             Hazard::LateStore, Hazard::SplitStore},
                                            clash.hazard) ||
                         (clash.hazard == Hazard::StaleOrEarlyRead && !isShared(race.later));
    ConfirmedRace confirmed{clash, &trial, ((addresses | controls) & kData) != 0};
    // An atomic at a fixed place expects other threads there, whatever data guards it.
    const bool isMeetingPlace = clash.store().isAtomic && (addresses & kData) == 0;
    confirmed.isKeptApartByData =
        isBlind && !isMeetingPlace &&
        areBothPrivate(race, race.earlier.addressTaint | race.earlier.control,
                       race.later.addressTaint | race.later.control);
    // Other contents make other threads meet, so no run repeats such a race exactly.
    const bool isScatter = clash.hazard == Hazard::LostUpdate &&
                           race.earlier.site == race.later.site &&
                           updatesInPlace(clash.store(), program_, trial.outcome) &&
                           areBothPrivate(race, race.earlier.addressTaint, race.later.addressTaint);
    if (isScatter)
      confirmed.isKeptApartByData = !bringsContribution(clash.store(), program_, trial.outcome);
    const Taint invented =
        (addresses & (kArguments | kData) & ~space_.constantBits()) | space_.blockBits();
    const Confirmation confirmation =
        invented != 0 ? confirm(clash, trial, invented, isOfRemainder) : Confirmation::SameRace;
    confirmed.mayBreak = assumptionsInDoubt(race, confirmation);
    if (confirmation == Confirmation::None) {
      if ((addresses & kData) == 0) return doubtIfHarmful(kOnlySomeLaunches);
      if (needsUnsortedOffsets(race)) return;
      if (!(confirmed.isKeptApartByData || isScatter) || mayLeaveRow(race, trial))
        return doubt(kOnlySomeContents);
    }
    // A harmless race says nothing of one that is in doubt.
    if (clash.hazard == Hazard::SameValue && result_.doubts.contains(site)) return;
    if (known == result_.confirmedRaces.end() ||
        (!confirmed.isKeptApartByData && clash.hazard != Hazard::SameValue))
      result_.confirmedRaces.insert_or_assign(site, confirmed);
  }

  Search& search_;
  const Program& program_;
  const LaunchSpace& space_;
  const std::vector<bool>& wanted_;
  Judgement result_;
  std::optional<const Trial*> inRows_;
  std::vector<std::tuple<const Trial*, Taint, std::array<const Trial*, 2>>> confirmations_;
};

}  // namespace

Judgement judge(Search& search, const Program& program, const LaunchSpace& space,
                const std::vector<bool>& wanted) {
  return Judge(search, program, space, wanted).run();
}

}  // namespace crl::executor
