#include "project/linker.h"

#include <llvm/ADT/STLExtras.h>

#include "files/file_kind.h"
#include "files/paths.h"
#include "project/definitions.h"
#include "project/planning/planner.h"
#include "project/scanning/source_scan.h"
#include "rules/stream-race.h"

namespace crl {
namespace {

/// Each round finds the callers of what the last one found.
constexpr int kMostRounds = 3;
/// Streams are followed through the launchers of so many other files, which are all parsed again.
constexpr std::size_t kMostFilesOfLaunchers = 4;

void readInFront(const Unit& other, Unit& unit) {
  unit.reach.insert(other.reach.begin(), other.reach.end());
  llvm::append_range(unit.flags.quoteDirs, other.flags.quoteDirs);
  llvm::append_range(unit.flags.includeDirs, other.flags.includeDirs);
  unit.flags.forcedIncludes.push_back(other.path);
  unit.leadingIncludes.clear();
}

/// Two files may not compile as one, as where each has a static function of one name.
bool compilesWorse(const UnitOutcome& joined, const UnitOutcome& alone) {
  return joined.file.status > alone.file.status ||
         joined.file.problems.size() > alone.file.problems.size();
}

/// Any other function that is asked about is a device function or a launcher on a stream.
bool needsHostCallers(const Export& offer) { return offer.needsAliases || offer.needsNumbers; }

class Linker {
 public:
  Linker(const LintRequest& request, const Plan& plan, Scheduler& scheduler,
         const std::vector<Unit>& units, std::vector<UnitOutcome>& outcomes)
      : request_(request), plan_(plan), scheduler_(scheduler), units_(units), outcomes_(outcomes) {}

  llvm::Error run() {
    for (const auto [unit, outcome] : llvm::zip(units_, outcomes_)) {
      Source& source = sources_[unit.path];
      if (!source.unit) source.unit = unit;
      source.isLinted = true;
      source.imports.insert(outcome.summary.imports.begin(), outcome.summary.imports.end());
      learn(unit.path, outcome.summary);
      included_.insert(outcome.filesRead.begin(), outcome.filesRead.end());
    }
    for (const std::string& path : plan_.requested) {
      const FileKind kind = kindOf(path);
      if ((kind == FileKind::CudaSource || kind == FileKind::OtherSource) &&
          !included_.contains(path))
        sources_.try_emplace(path);
    }
    for (const std::string& path : llvm::make_first_range(sources_)) definitions_.addSource(path);
    for (int round = 0; round < kMostRounds && std::exchange(hasNews_, false); ++round) {
      if (llvm::Error error = askForCalls()) return error;
    }
    lintAgain();
    followStreams();
    return llvm::Error::success();
  }

 private:
  struct Source {
    std::optional<Unit> unit;
    bool isLinted = false;
    std::set<std::string> imports;  ///< Known only if it is linted.
    std::vector<Export> deviceImports;
    std::vector<Export> streamImports;
    std::size_t asked = 0;  ///< How many functions its calls are known for.
    std::vector<ForeignCall> calls;
  };

  void learn(const std::string& path, const UnitSummary& summary) {
    for (const Export& offer : summary.exports) {
      definitions_.add(offer.signature, path);
      if (needsHostCallers(offer)) hasNews_ |= wanted_.try_emplace(offer.signature, offer).second;
    }
    Source& source = sources_[path];
    if (source.deviceImports.empty()) source.deviceImports = summary.deviceImports;
    if (source.streamImports.empty()) source.streamImports = summary.streamImports;
    for (const Export& need :
         llvm::concat<const Export>(summary.deviceImports, summary.streamImports))
      hasNews_ |= wanted_.try_emplace(need.signature, need).second;
  }

  /// Those that its text names, and that it is not known to do without.
  std::vector<Export> wantedFrom(const std::string& path, const Source& source) const {
    std::vector<Export> candidates;
    for (const auto& [signature, offer] : wanted_) {
      const bool mayUseIt = source.isLinted
                                ? needsHostCallers(offer) && source.imports.contains(signature)
                                : needsHostCallers(offer) || kindOf(path) == FileKind::CudaSource;
      if (mayUseIt)
        candidates.push_back({offer.name, signature, offer.needsAliases, offer.needsNumbers});
    }
    if (candidates.empty()) return candidates;
    const std::string text = textOrNothing(path);
    std::set<std::string> names;
    for (const Export& offer : candidates) {
      if (llvm::StringRef(text).contains(offer.name)) names.insert(offer.name);
    }
    if (!names.empty()) names = namesSuppliedBy(text, names);
    std::erase_if(candidates, [&](const Export& offer) {
      return !names.contains(offer.name) ||
             (needsHostCallers(offer) && definitions_.filesFor(path, offer.signature).empty());
    });
    return candidates;
  }

  llvm::Error askForCalls() {
    std::map<std::string, Linkage> questions;
    std::vector<std::string> unplanned;
    for (auto& [path, source] : sources_) {
      std::vector<Export> wanted = wantedFrom(path, source);
      if (std::exchange(source.asked, wanted.size()) == wanted.size()) continue;
      questions[path].wanted = std::move(wanted);
      if (!source.unit) unplanned.push_back(path);
    }
    if (!unplanned.empty()) {
      llvm::Expected<std::vector<Unit>> planned = planSources(request_, unplanned);
      if (!planned) return planned.takeError();
      for (Unit& unit : *planned) {
        if (Source& source = sources_[unit.path]; !source.unit) source.unit = std::move(unit);
      }
    }
    std::vector<Unit> units;
    std::vector<Linkage> linkages;
    for (auto& [path, linkage] : questions) {
      if (const std::optional<Unit>& unit = sources_[path].unit) {
        units.push_back(*unit);
        linkages.push_back(std::move(linkage));
      }
    }
    for (const auto [unit, linkage, outcome] :
         llvm::zip(units, linkages, scheduler_.lint(units, linkages))) {
      learn(unit.path, outcome.summary);
      std::vector<ForeignCall>& calls = sources_[unit.path].calls = outcome.summary.calls;
      // A file that cannot be read may make any call.
      if (outcome.file.status != FileStatus::Failed) continue;
      for (const Export& offer : linkage.wanted) calls.push_back({.callee = offer.signature});
    }
    return llvm::Error::success();
  }

  /// Adds the calls that lead to `offer`. Returns whether one of them passes what it needs.
  bool addCallsOf(const std::string& definer, const Export& offer,
                  std::set<const ForeignCall*>& seen, std::vector<ForeignCall>& calls) const {
    bool isTelling = false;
    for (const auto& [path, source] : sources_) {
      for (const ForeignCall& call : source.calls) {
        if (call.callee != offer.signature ||
            !llvm::is_contained(definitions_.filesFor(path, offer.signature), definer))
          continue;
        const bool isNew = seen.insert(&call).second;
        if (isNew) calls.push_back(call);
        isTelling |= (offer.needsAliases && call.passesAliases) ||
                     (offer.needsNumbers && call.passesNumbers);
        Export caller = offer;
        caller.signature = call.caller;
        if (isNew && !call.caller.empty()) isTelling |= addCallsOf(path, caller, seen, calls);
      }
    }
    return isTelling;
  }

  /// Has `unit` read the files with the device functions that `user` needs before its own.
  void addDeviceCode(const std::string& user, Unit& unit) const {
    for (const Export& need : sources_.at(user).deviceImports) {
      const std::vector<std::string> paths = definitions_.filesFor(user, need.signature);
      if (paths.size() != 1 || unit.reach.contains(paths[0])) continue;
      const std::optional<Unit>& other = sources_.at(paths[0]).unit;
      if (!other) continue;
      readInFront(*other, unit);
      addDeviceCode(other->path, unit);
    }
  }

  void lintAgain() {
    std::vector<Unit> units;
    std::vector<Linkage> linkages;
    std::vector<std::size_t> numbers;
    for (const auto [number, unit, outcome] : llvm::enumerate(units_, outcomes_)) {
      Linkage linkage;
      std::set<const ForeignCall*> seen;
      for (const Export& offer : outcome.summary.exports) {
        if (addCallsOf(unit.path, offer, seen, linkage.calls))
          linkage.kernels.insert(offer.kernels.begin(), offer.kernels.end());
      }
      Unit joined = unit;
      if (!outcome.kernels.empty()) addDeviceCode(unit.path, joined);
      if (joined.reach != unit.reach) {
        linkage.kernels.clear();
      } else if (linkage.kernels.empty()) {
        continue;
      }
      units.push_back(std::move(joined));
      linkages.push_back(std::move(linkage));
      numbers.push_back(number);
    }
    for (auto [number, linkage, again] :
         llvm::zip(numbers, linkages, scheduler_.lint(units, linkages))) {
      UnitOutcome& first = outcomes_[number];
      if (compilesWorse(again, first)) continue;
      const auto isAsked = [&](const KernelReport& kernel) {
        return linkage.kernels.empty() || linkage.kernels.contains(kernel.name);
      };
      std::erase_if(again.kernels, [&](const KernelReport& kernel) {
        return !isAsked(kernel) || !llvm::is_contained(first.filesRead, kernel.location.file);
      });
      std::erase_if(first.kernels, isAsked);
      llvm::append_range(first.kernels, again.kernels);
    }
  }

  /// The files that hold the launchers which `user` queues its work through.
  std::set<std::string> filesOfLaunchers(const std::string& user) const {
    std::set<std::string> files;
    for (const Export& need : sources_.at(user).streamImports) {
      const std::vector<std::string> paths = definitions_.filesFor(user, need.signature);
      if (paths.size() == 1 && paths[0] != user && sources_.at(paths[0]).unit)
        files.insert(paths[0]);
    }
    return files;
  }

  /// The report that the run has of `kernel`, or else a new one in `otherwise`.
  KernelReport& reportOf(const KernelReport& kernel, UnitOutcome& otherwise) {
    for (UnitOutcome& outcome : outcomes_) {
      const auto known =
          std::ranges::find(outcome.kernels, kernel.location, &KernelReport::location);
      if (known != outcome.kernels.end()) return *known;
    }
    return otherwise.kernels.emplace_back(KernelReport{
        .name = kernel.name, .location = kernel.location, .evidence = kernel.evidence});
  }

  /// Reads each caller that overlaps work as one with its launchers, for the races between streams.
  void followStreams() {
    std::vector<Unit> units;
    std::vector<UnitOutcome*> owners;
    for (const auto& [path, source] : sources_) {
      std::set<std::string> files = filesOfLaunchers(path);
      if (files.empty() || files.size() > kMostFilesOfLaunchers || !source.unit) continue;
      files.insert(path);
      const auto owner =
          llvm::find_if(units_, [&](const Unit& unit) { return files.contains(unit.path); });
      if (owner == units_.end()) continue;
      Unit& joined = units.emplace_back(*owner);
      for (const std::string& file : files) {
        if (!joined.reach.contains(file)) readInFront(*sources_.at(file).unit, joined);
      }
      owners.push_back(&outcomes_[owner - units_.begin()]);
    }
    const std::vector<Linkage> linkages(units.size(), {.wantsOnlyStreams = true});
    for (auto [owner, again] : llvm::zip(owners, scheduler_.lint(units, linkages))) {
      if (compilesWorse(again, *owner)) continue;
      for (const KernelReport& kernel : again.kernels) {
        for (const Finding& finding : kernel.findings) {
          if (finding.rule == kStreamRace) reportOf(kernel, *owner).findings.push_back(finding);
        }
      }
    }
  }

  const LintRequest& request_;
  const Plan& plan_;
  Scheduler& scheduler_;
  const std::vector<Unit>& units_;
  std::vector<UnitOutcome>& outcomes_;
  std::map<std::string, Source> sources_;  ///< By path.
  std::set<std::string> included_;
  std::map<std::string, Export> wanted_;  ///< By signature.
  Definitions definitions_;
  bool hasNews_ = false;  ///< More is wanted than the sources have been asked for.
};

}  // namespace

llvm::Error linkUnits(const LintRequest& request, const Plan& plan, Scheduler& scheduler,
                      const std::vector<Unit>& units, std::vector<UnitOutcome>& outcomes) {
  return Linker(request, plan, scheduler, units, outcomes).run();
}

}  // namespace crl
