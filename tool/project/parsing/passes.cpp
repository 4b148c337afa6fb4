#include "project/parsing/passes.h"

#include <clang/AST/Decl.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/Support/BuryPointer.h>

#include "engine/analyse_unit.h"
#include "engine/summaries.h"
#include "frontend/source/signature.h"
#include "frontend/source/source_location.h"
#include "project/parsing/code_digests.h"
#include "project/parsing/differences.h"
#include "project/parsing/host_pass.h"
#include "project/parsing/pass_outcomes.h"
#include "project/parsing/refusal.h"
#include "project/parsing/unused_bodies.h"
#include "project/recovery/guessed_names.h"
#include "project/recovery/losses.h"
#include "project/workers/archive.h"

namespace crl {
namespace {

using clang::FunctionDecl;
using llvm::StringRef;

using Texts = std::map<std::string, StringRef>;

/// The differences that are left without the helpers that no pass so far has come to.
class UsedDifferences {
 public:
  using Emptied = std::map<std::string, std::string>;

  UsedDifferences(Texts texts, Emptied emptied, const Differences& whole)
      : emptied_(std::move(emptied)),
        graph_(withEmptied(std::move(texts))),
        differences_(graph_, whole) {}

  Differences& get() { return differences_; }
  const Emptied& emptied() const { return emptied_; }

 private:
  Texts withEmptied(Texts texts) const {
    for (const auto& [path, text] : emptied_) texts[path] = text;
    return texts;
  }

  Emptied emptied_;
  NameGraph graph_;
  Differences differences_;
};

class Passes {
 public:
  Passes(UnitParser& parser, Attempt first, const Texts& texts, Differences differences,
         const AnalysisOptions& options, const Linkage& linkage, const CodeDigests* digests,
         llvm::StringRef kernelResults)
      : parser_(parser),
        texts_(texts),
        digests_(digests),
        options_(options),
        linkage_(linkage),
        differences_(std::move(differences)),
        architectures_(architecturesOf(parser.unit())),
        areGuessed_(parser.unit().flags.architectures.empty()),
        first_(std::move(first)) {
    archive::read(kernelResults, earlier_);
  }

  UnitOutcome run() {
    Architecture usual = usualOf(architectures_);
    if (areGuessed_ && !first_.log.errors.empty() && !isHalfTyped(parser_.unit(), first_))
      usual = findArchitectureThatCompiles(usual);
    done_.push_back({usual, analyse(first_, usual), &differences_});
    if (!parser_.unit().focus && parser_.unit().replacedHeaders.empty()) guessNames();
    for (const Architecture architecture : std::vector(architectures_)) {
      if (parser_.unit().focus || !llvm::is_contained(architectures_, architecture)) continue;
      if (hasOpenKernel(architecture)) leaveOutUnusedHelpers(done_.back());
      if (hasOpenKernel(architecture) || hasOpenStreams(architecture)) addPass(architecture);
    }
    llvm::BuryPointer(std::move(first_.compilation));
    if (parser_.unit().focus) architectures_ = {usual};  // Nothing is known of the others.
    UnitOutcome outcome = mergePasses(std::move(done_), architectures_);
    outcome.summary = std::move(summary_);
    outcome.kernelResults = archive::bytesOf(kept_);
    return outcome;
  }

 private:
  /// Whether no pass has yet seen the code that `testsOf` picks as the architecture does.
  template <typename Pick>
  bool isOpen(Architecture architecture, Pick testsOf) const {
    return llvm::all_of(done_, [&](const PassOutcome& pass) {
      return testsOf(*pass.differences).tellApart(pass.architecture, architecture);
    });
  }

  bool hasOpenKernel(Architecture architecture) const {
    return llvm::any_of(llvm::seq(differences_.ofEachKernel().size()), [&](std::size_t index) {
      return isOpen(architecture, [&](Differences& each) { return each.ofEachKernel()[index]; });
    });
  }

  bool hasOpenStreams(Architecture architecture) const {
    return isOpen(architecture, [](Differences& each) { return each.ofStreams(); });
  }

  /// By names alone, a kernel seems to reach every overload and specialisation.
  void leaveOutUnusedHelpers(PassOutcome& pass) {
    if (pass.differences != &differences_) return;
    // The graph of a large library takes hundreds of megabytes, so passes share one where they can.
    auto emptied = withoutUnusedBodies(texts_, helpers_);
    if (usedDifferences_.empty() || usedDifferences_.back().emptied() != emptied)
      usedDifferences_.emplace_back(texts_, std::move(emptied), differences_);
    Differences& used = usedDifferences_.back().get();
    if (used.ofEachKernel().size() == differences_.ofEachKernel().size()) pass.differences = &used;
  }

  bool isInFocus(const std::string& kernel, const Location& at) const {
    return !parser_.unit().focus || parser_.unit().focus->covers(kernel, at);
  }

  UnitRequest::Streams streamsFor(Architecture architecture) const {
    if (parser_.unit().focus) return UnitRequest::kNoStreams;
    const bool isNew = !done_.empty() && hasOpenStreams(architecture);
    return isNew || linkage_.wantsOnlyStreams ? UnitRequest::kAllStreams
                                              : UnitRequest::kStreamsOfWantedKernels;
  }

  void ruleOut(Architecture architecture) {
    std::erase_if(architectures_, [&](Architecture other) {
      return !differences_.ofAll().tellApart(architecture, other);
    });
  }

  /// The usual architecture is only a guess too. Replaces the first parse if the code refuses it.
  Architecture findArchitectureThatCompiles(Architecture usual) {
    const ArchitectureTests tests = differences_.ofAll().withinBuild();
    std::vector<Architecture> tried{usual};
    for (const Architecture other : architectures_) {
      const auto differs = [&](Architecture a) { return tests.tellApart(a, other); };
      if (!llvm::all_of(tried, differs)) continue;
      tried.push_back(other);
      Attempt attempt = parser_.parseFor(other, other);
      if (!attempt.compilation || !refusesTarget(first_, attempt) ||
          refusesTarget(attempt, first_)) {
        continue;
      }
      first_ = withOwnPreludeIfBetter(std::move(attempt), other);
      ruleOut(usual);
      return other;
    }
    return usual;
  }

  /// The system headers declare more for later architectures, and code makes up for that on
  /// earlier ones.
  Attempt withOwnPreludeIfBetter(Attempt attempt, Architecture architecture) const {
    if (!hasOwnErrors(attempt, first_)) return attempt;
    Attempt exact = parser_.parseFor(architecture, architecture, /*needsOwnPrelude=*/true);
    const bool isBetter = exact.compilation && exact.log.errors.size() < attempt.log.errors.size();
    return isBetter ? std::move(exact) : std::move(attempt);
  }

  void guessNames() {
    std::vector<KernelReport>& kernels = done_.front().outcome.kernels;
    Attempt attempt;
    const auto parse = [&](llvm::ArrayRef<std::string> flags) {
      attempt = parser_.parseWith(flags);
      return attempt.compilation ? &attempt.log : nullptr;
    };
    const auto isBroken = [&](const Location& at) {
      return llvm::any_of(kernels, [&](const KernelReport& kernel) {
        return kernel.location == at && kernel.loss == Loss::ParseError;
      });
    };
    const auto analyse = [&] {
      const clang::SourceManager& sources = attempt.compilation->sources();
      std::vector<KernelReport> reports =
          analyseKernels(attempt, nullptr, attempt.log.lostNames, isBroken);
      attempt.log.errors = attempt.compilation->log().errors;
      return accountForLosses(parser_.unit(), attempt.log, sources, std::move(reports)).kernels;
    };
    addRacesUnderGuessedNames(first_.log, {parse, analyse}, kernels);
  }

  void addPass(Architecture architecture) {
    Attempt attempt = parser_.parseFor(architecture, architecture);
    if (!attempt.compilation) {
      done_.push_back({architecture,
                       failedOutcome(parser_.unit().path, "Clang could not start on it"),
                       &differences_});
      return;
    }
    const auto isRefused = [&] { return areGuessed_ && refusesTarget(attempt, first_); };
    if (isRefused()) return ruleOut(architecture);
    attempt = withOwnPreludeIfBetter(std::move(attempt), architecture);
    UnitOutcome outcome = analyse(attempt, architecture);
    // The analysis instantiates more.
    if (isRefused()) return ruleOut(architecture);
    done_.push_back({architecture, std::move(outcome), &differences_});
  }

  /// Null where the launches of the device pass are the host's too.
  const HostPass* hostPassOf(const Attempt& device, Architecture architecture) {
    if (!differences_.ofLaunches().tellApart(std::nullopt, architecture)) return nullptr;
    // The host may have computed a template's argument from the other build's list.
    const auto isMissed = [&](const FunctionDecl* kernel) {
      return kernel->isTemplateInstantiation() && host_->counterpartOf(*kernel) == nullptr;
    };
    if (!host_ || differences_.ofHostBuilds().tellApart(hostsBuild_, architecture) ||
        differences_.ofStreams().tellApart(hostsBuild_, architecture) ||
        (areGuessed_ && hostsBuild_ != architecture &&
         llvm::any_of(device.log.kernels, isMissed))) {
      Attempt attempt = parser_.parseFor(std::nullopt, architecture);
      if (!attempt.compilation) return nullptr;
      host_.emplace(std::move(attempt));
      hostsBuild_ = architecture;
    }
    return &*host_;
  }

  std::vector<KernelReport> analyseKernels(const Attempt& attempt, const HostPass* host,
                                           const llvm::StringSet<>& lost,
                                           llvm::function_ref<bool(const Location&)> isWantedAt,
                                           UnitRequest request = {}) {
    Compilation& device = *attempt.compilation;

    const auto instantiate = [&](const FunctionDecl& f) { device.instantiate(f); };
    const auto mayHaveLostLaunches = [&](StringRef kernel) { return lost.contains(kernel); };
    const auto isWanted = [&](const FunctionDecl& kernel) {
      return !linkage_.wantsOnlyStreams &&
             (linkage_.kernels.empty() || linkage_.kernels.contains(kernelName(kernel))) &&
             isWantedAt(placeOf(kernel)) && isInFocus(kernel.getNameAsString(), placeOf(kernel));
    };
    ParsedUnit unit{device.context(), instantiate, mayHaveLostLaunches};
    unit.sema = &device.sema();
    if (!done_.empty() || parser_.unit().focus || !linkage_.kernels.empty() ||
        linkage_.wantsOnlyStreams)
      unit.isWanted = isWanted;
    request.calls = linkage_.calls;
    if (architectures_.size() > 1 && !differences_.ofAll().empty()) request.helpers = &helpers_;
    if (done_.empty()) request.summary = &summary_;
    if (!host) return analyseUnit(unit, options_, request);

    Compilation& hosts = *host->attempt().compilation;
    const auto instantiateOnHost = [&](const FunctionDecl& f) { hosts.instantiate(f); };
    const auto onHost = [&](const FunctionDecl& kernel) { return host->counterpartOf(kernel); };
    const ParsedUnit hostUnit{hosts.context(), instantiateOnHost};
    ParsedUnit both = unit;
    both.hostPass = &hostUnit;
    both.onHost = onHost;
    std::vector<KernelReport> reports = analyseUnit(both, options_, request);

    // Of these kernels, only the device pass shows the launches.
    std::set<Location> others;
    for (const FunctionDecl* kernel : attempt.log.kernels) {
      if (!kernel->isTemplateInstantiation() && isWanted(*kernel) &&
          (!host->defines(*kernel) || differences_.isLaunchedOnDevice(kernel->getNameAsString()))) {
        others.insert(placeOf(*kernel));
      }
    }
    if (others.empty()) return reports;
    const auto isOther = [&](const FunctionDecl& kernel) {
      return others.contains(placeOf(kernel));
    };
    unit.isWanted = isOther;
    llvm::append_range(reports, analyseUnit(unit, options_, {.helpers = request.helpers}));
    return mergeKernelReports(std::move(reports));
  }

  /// Passes over the kernels that an edit has not touched. An error may bear on any of them.
  std::vector<KernelReport> analyseEditedKernels(
      const Attempt& attempt, Architecture architecture, const HostPass* host,
      const llvm::StringSet<>& lost, llvm::function_ref<bool(const Location&)> isWantedAt) {
    const auto hasErrors = [&] {
      return !attempt.compilation->log().errors.empty() ||
             (host != nullptr && !host->attempt().compilation->log().errors.empty());
    };
    const auto analyseWith = [&](KernelResults* results) {
      return analyseKernels(attempt, host, lost, isWantedAt,
                            {.results = results, .streams = streamsFor(architecture)});
    };
    if (digests_ == nullptr || hasErrors()) return analyseWith(nullptr);
    const auto digestOfCode = [&](llvm::ArrayRef<Location> places) {
      return archive::bytesOf(digests_->of(places), architecture, host != nullptr);
    };
    KernelResults results{digestOfCode, earlier_};
    std::vector<KernelReport> reports = analyseWith(&results);
    // The analysis instantiates more.
    if (hasErrors()) return results.usedEarlier ? analyseWith(nullptr) : reports;
    llvm::append_range(kept_, results.kept);
    return reports;
  }

  UnitOutcome analyse(Attempt& attempt, Architecture architecture) {
    Compilation& compilation = *attempt.compilation;
    const auto isWantedAt = [&](const Location& location) {
      return isOpen(architecture, [&](Differences& each) { return each.ofKernelAt(location); });
    };
    const HostPass* host =
        attempt.log.kernels.empty() ? nullptr : hostPassOf(attempt, architecture);
    const Attempt& launching = host ? host->attempt() : attempt;
    const llvm::StringSet<>& lost = launching.log.lostNames;
    std::vector<KernelReport> kernels =
        analyseEditedKernels(attempt, architecture, host, lost, isWantedAt);
    attempt.log.errors = compilation.log().errors;
    UnitOutcome outcome =
        accountForLosses(parser_.unit(), attempt.log, compilation.sources(), std::move(kernels));
    for (const KernelReport& kernel : outcome.kernels) {
      if (lost.contains(kernel.name)) outcome.withLostLaunches.push_back(kernel.location);
    }
    std::erase_if(outcome.unseen, [&](const UnseenKernel& k) {
      return !isWantedAt(k.location) || !isInFocus(k.name, k.location);
    });
    llvm::append_range(outcome.unseen, attempt.prefix.unseen);
    llvm::append_range(outcome.filesRead, attempt.prefix.filesRead);
    if (host) llvm::append_range(outcome.file.problems, host->problems(parser_.unit()));
    return outcome;
  }

  UnitParser& parser_;
  const Texts& texts_;
  const CodeDigests* digests_;  ///< Null without a cache.
  std::vector<KernelResult> earlier_;
  std::vector<KernelResult> kept_;
  const AnalysisOptions& options_;
  const Linkage& linkage_;
  UnitSummary summary_;  ///< Of the first pass.
  Differences differences_;
  HelperUses helpers_;
  std::deque<UsedDifferences> usedDifferences_;
  std::vector<Architecture> architectures_;  ///< Without the guessed ones that the code refuses.
  bool areGuessed_;
  Attempt first_;
  std::optional<HostPass> host_;
  Architecture hostsBuild_;
  std::vector<PassOutcome> done_;
};

}  // namespace

UnitOutcome summariseHostPass(const UnitParser& parser, llvm::ArrayRef<Export> wanted) {
  Attempt attempt = parser.parseFor(std::nullopt, usualOf(architecturesOf(parser.unit())));
  if (!attempt.compilation) return failedOutcome(parser.unit().path, "Clang could not start on it");
  Compilation& compilation = *attempt.compilation;
  const auto instantiate = [&](const FunctionDecl& f) { compilation.instantiate(f); };
  const auto isLost = [&](StringRef name) { return attempt.log.lostNames.contains(name); };
  UnitOutcome outcome{.summary =
                          summariseCalls({compilation.context(), instantiate, isLost}, wanted)};
  llvm::BuryPointer(std::move(attempt.compilation));
  return outcome;
}

UnitOutcome analysePasses(UnitParser& parser, ParserFiles& files, const AnalysisOptions& options,
                          const Linkage& linkage, const std::optional<std::string>& kernelResults) {
  Attempt first = parser.parseFirst();
  const Unit& unit = parser.unit();
  if (!first.compilation) return failedOutcome(unit.path, "Clang could not start on it");

  std::set<std::string> paths = unit.reach;
  paths.insert(first.prefix.filesRead.begin(), first.prefix.filesRead.end());
  for (const auto& [path, file] : userFilesOf(first.log, first.compilation->sources()))
    paths.insert(path);
  const std::string macros = macroText(unit.flags);
  Texts texts{{"", macros}};
  for (const std::string& path : paths) texts[path] = files.textOf(path);

  const bool testsArchitecture =
      llvm::any_of(llvm::make_second_range(texts), ArchitectureTests::mayBeIn);
  std::optional<NameGraph> graph;
  std::optional<CodeDigests> digests;
  if (testsArchitecture || kernelResults) graph.emplace(texts);
  if (kernelResults) digests.emplace(*graph);
  Differences differences(testsArchitecture ? &*graph : nullptr,
                          /*isOneBuild=*/!unit.flags.architectures.empty());
  UnitOutcome outcome = Passes(parser, std::move(first), texts, std::move(differences), options,
                               linkage, digests ? &*digests : nullptr, kernelResults.value_or(""))
                            .run();
  llvm::append_range(outcome.file.problems, parser.assumptions());
  return outcome;
}

}  // namespace crl
