#include "executor/judgement.h"

#include "executor/confirmation.h"

namespace crl::executor {
namespace {

constexpr const char* kOnlySomeLaunches =
    "it races in some of the launches that were run, which its callers may rule out";
constexpr const char* kOnlySomeContents =
    "it races for some contents of memory, which the program may rule out";
constexpr const char* kOutOfRange =
    "it races where a subscript or a shift is out of range, which the program may rule out";

/// Whether each of the two threads is steered by data that it has loaded for itself.
bool areBothPrivate(const Race& race, Taint first, Taint second) {
  const Taint own =
      kThreadData | (race.earlierThread.block != race.laterThread.block ? kBlockData : 0);
  return (first & own) != 0 && (second & own) != 0;
}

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
      : search_(search),
        program_(program),
        space_(space),
        wanted_(wanted),
        confirmer_(search, program, space) {}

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
        invented != 0 ? confirmer_.confirm(clash, trial, invented, isOfRemainder)
                      : Confirmation::SameRace;
    confirmed.mayBreak = assumptionsInDoubt(race, confirmation);
    if (confirmation == Confirmation::None) {
      if ((addresses & kData) == 0) return doubtIfHarmful(kOnlySomeLaunches);
      if (confirmer_.needsUnsortedOffsets(race)) return;
      if (!(confirmed.isKeptApartByData || isScatter) || confirmer_.mayLeaveRow(race, trial))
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
  Confirmer confirmer_;
};

}  // namespace

Judgement judge(Search& search, const Program& program, const LaunchSpace& space,
                const std::vector<bool>& wanted) {
  return Judge(search, program, space, wanted).run();
}

}  // namespace crl::executor
