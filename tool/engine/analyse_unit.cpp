#include "engine/analyse_unit.h"

#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringSet.h>

#include "analysis/analyse_kernel.h"
#include "engine/kernel_reports.h"
#include "engine/launches_in_sight.h"
#include "engine/lost_launch.h"
#include "engine/open_code.h"
#include "engine/run_launches.h"
#include "engine/streams/stream_races.h"
#include "engine/summaries.h"
#include "frontend/source/signature.h"
#include "frontend/source/source_location.h"
#include "model/limits.h"
#include "model/partial_report.h"
#include "model/print_model.h"
#include "model/verify_model.h"

namespace crl {
namespace {

using clang::FunctionDecl;
using Evidence = KernelReport::Evidence;

constexpr const char* kTooManyLaunches =
    "it has too many instantiations and launches to follow them all";

class UnitAnalysis {
 public:
  UnitAnalysis(const ParsedUnit& unit, const AnalysisOptions& options, const Census& census,
               const Census& hostCensus, llvm::ArrayRef<ForeignCall> calls)
      : unit_(unit), options_(options), census_(census), launches_(unit, hostCensus, calls) {}

  KernelReport analyse(const Kernel& kernel) {
    const bool isLaunched = llvm::any_of(kernel.instances, [&](const FunctionDecl* instance) {
      return !launches_.of(*instance, Launch::kSeen).empty();
    });
    blank_ = {.name = kernelName(*kernel.written),
              .location = placeOf(*kernel.written),
              .evidence = isLaunched ? Evidence::Launched : Evidence::Assumed};
    if (kernel.instances.empty()) blank_.evidence = Evidence::TemplateOnly;
    stated_ = statedOf(blank_.name, blank_.location.file, options_);
    spent_ = {};
    hasGap_ = false;
    signatures_.clear();
    forecasts_.clear();
    tests_.emplace(unit_, census_, options_.audits);
    KernelReport report = analyseSeenLaunches(kernel, isLaunched);
    addStoresOfOpenLaunches(kernel, report);
    // Where no launch is sure, those that may happen are the best there is.
    if (!isLaunched) addDoubtsOfPossibleLaunches(kernel, report);
    if (kernel.instances.empty())
      runGuessedInstances(unit_, *kernel.written, host(), stated_, solver_, *tests_, report);
    tests_->conclude(report);
    for (const FunctionDecl* function : tests_->emitted()) {
      if (isUsers(*function)) emitted.insert(placeOf(*asWritten(*function).getCanonicalDecl()));
    }
    // No run can stand for a launch of which nothing is known.
    tests_.reset();
    if (isLaunched) addDoubtsOfPossibleLaunches(kernel, report);
    if (!kernel.instances.empty() && unit_.mayHaveLostLaunches &&
        unit_.mayHaveLostLaunches(blank_.name)) {
      addDoubtsOfDroppedLaunches(kernel, report);
    }
    for (const FunctionDecl* instance : kernel.instances) {
      const FunctionDecl* launched = launches_.onHost(*instance);
      if (launched != nullptr && host().hasLostLaunch(*launched))
        addUnseenLaunch(*instance, "the host's code was not followed to all of its launches",
                        report);
    }
    if (spent_.firstSkipped != nullptr)
      addUnseenLaunch(*spent_.firstSkipped, kTooManyLaunches, report);
    return report;
  }

  KernelReport analyseOrRecall(const Kernel& kernel, KernelResults& results) {
    KernelResult result{launches_.keyOf(kernel, results)};
    for (const clang::VarDecl* variable : unit_.fixedVariables) result.key += variable->getName();
    bool isKept = true;
    if (const auto* known = std::ranges::find(results.earlier, result.key, &KernelResult::key);
        known != results.earlier.end()) {
      result = *known;
      results.usedEarlier = true;
      reachedEarlier.insert(result.reached.begin(), result.reached.end());
    } else {
      const Functions before = std::exchange(reached, {});
      result.emitted = std::exchange(emitted, {});
      result.report = analyse(kernel);
      std::swap(result.emitted, emitted);
      for (const FunctionDecl* function : reached) result.reached.insert(placeOf(*function));
      reached.set_union(before);
      // What a call that was not followed may run depends on the whole unit.
      isKept = !hasGap_ || result.report.status == KernelStatus::Analysed;
    }
    emitted.insert(result.emitted.begin(), result.emitted.end());
    if (isKept) results.kept.push_back(result);
    return std::move(result.report);
  }

  void addUses(HelperUses& helpers) const {
    for (const FunctionDecl* function : reached) helpers.used.insert(placeOf(*function));
    helpers.used.insert(reachedEarlier.begin(), reachedEarlier.end());
    helpers.used.insert(emitted.begin(), emitted.end());
  }

  const HostLaunches& host() const { return launches_.host(); }

  /// The functions, as written, whose stores the kernels' reports account for.
  Functions reached;
  std::set<Location> reachedEarlier;  ///< The same, for the kernels that were recalled.
  std::set<Location> emitted;         ///< Those that were compiled for the executor.

 private:
  KernelReport analyseSeenLaunches(const Kernel& kernel, bool isLaunched) {
    startRound();
    if (kernel.instances.empty() && kernel.written->hasBody())
      analyseLaunch(*kernel.written, nullptr);
    for (const FunctionDecl* instance : kernel.instances) {
      const auto seen = launches_.of(*instance, Launch::kSeen);
      // An explicit instantiation is there for other units to launch.
      if (seen.empty() && (!isLaunched || isExported(*instance))) analyseLaunch(*instance, nullptr);
      for (const Launch* launch : seen) analyseLaunch(*instance, launch);
    }
    if (!reports_.empty()) return endRound();
    KernelReport skipped = blank_;
    skipped.status = KernelStatus::Skipped;
    skipped.loss = Loss::ParseError;
    skipped.reason = "its body does not compile";
    return skipped;
  }

  void addStoresOfOpenLaunches(const Kernel& kernel, KernelReport& known) {
    startRound();
    for (const FunctionDecl* instance : kernel.instances) {
      for (const Launch* launch : launches_.of(*instance, Launch::kOpen))
        analyseLaunch(*instance, launch, &known);
    }
    if (!reports_.empty()) add(newStoresOf(endRound(), known), known);
  }

  void addDoubtsOfPossibleLaunches(const Kernel& kernel, KernelReport& known) {
    startRound();
    for (const FunctionDecl* instance : kernel.instances) {
      for (const Launch* launch : launches_.of(*instance, Launch::kPossible))
        analyseLaunch(*instance, launch);
      const FunctionDecl* launched = launches_.onHost(*instance);
      if (known.evidence == Evidence::Launched && launched != nullptr &&
          host().escapes(*launched) && launches_.of(*instance, Launch::kSeen).empty())
        analyseLaunch(*instance, nullptr);
    }
    if (!reports_.empty())
      add(doubtsFrom(endRound(), known, "a launch that was not followed may run its kernel"),
          known);
  }

  /// A dropped launch may have any shape and arguments, and any values for the template's
  /// constants.
  void addDoubtsOfDroppedLaunches(const Kernel& kernel, KernelReport& known) {
    const auto* generic = kernel.written->getDescribedFunctionTemplate();
    const bool hasConstants =
        generic != nullptr && llvm::any_of(*generic->getTemplateParameters(),
                                           llvm::IsaPred<clang::NonTypeTemplateParmDecl>);
    if (known.evidence != Evidence::Launched && !hasConstants) return;
    startRound();
    if (hasConstants) {
      analyseLaunch(*kernel.written, nullptr);
    } else {
      for (const FunctionDecl* instance : kernel.instances) analyseLaunch(*instance, nullptr);
    }
    if (!reports_.empty()) add(doubtsFrom(endRound(), known), known);
  }

  /// A launch that is not analysed at all leaves each store of the kernel open.
  void addUnseenLaunch(const FunctionDecl& instance, const std::string& reason,
                       KernelReport& known) {
    markUnseenCode(known, reason, Loss::Limit);
    Coverage nothing;
    nothing.entered[&instance] = {};
    KernelReport open = blank_;
    addOpenStores(open, skippedCodeOf(nothing, reason), unit_.context);
    add(newStoresOf(std::move(open), known), known);
  }

  static void add(KernelReport more, KernelReport& known) {
    known = std::move(mergeKernelReports({std::move(known), std::move(more)}).front());
  }

  /// What one round finds is no precedent for the next, which may be all that is kept of it.
  void startRound() { analysis_.emplace(solver_); }
  KernelReport endRound() {
    return std::move(mergeKernelReports(std::exchange(reports_, {})).front());
  }

  bool isOverBudget() const {
    return spent_.launches >= limits::kLaunchesPerKernel || spent_.work > limits::kWorkPerKernel ||
           spent_.tooLargeLaunches >= limits::kTooLargeLaunchesPerKernel;
  }

  SkippedCode skippedCodeOf(const Coverage& coverage, const std::string& cutShort) {
    SkippedCode skipped(census_, SkippedCode::kDevice);
    skipped.addRun(coverage, cutShort);
    skipped.followLeads(unit_.instantiate);
    for (const FunctionDecl* function : llvm::concat<const FunctionDecl* const>(
             llvm::make_first_range(coverage.entered), skipped.leads))
      reached.insert(asWritten(*function).getCanonicalDecl());
    return skipped;
  }

  /// With `known`, a launch is judged only if it reaches a store that is not listed there.
  void analyseLaunch(const FunctionDecl& instance, const Launch* launch,
                     const KernelReport* known = nullptr) {
    StatedShape shape = stated_.shape;
    KernelLowering asShown(unit_, instance, host(), launch, shape, stated_);
    analyseLowered(asShown, instance, launch, known);
    if (!asShown.departsFromStatedShape()) return;
    shape.overrules = true;
    KernelLowering asStated(unit_, instance, host(), launch, shape, stated_);
    analyseLowered(asStated, instance, launch, known);
  }

  void analyseLowered(KernelLowering& lowering, const FunctionDecl& instance, const Launch* launch,
                      const KernelReport* known) {
    const bool hasStandIns = launch != nullptr && launch->hasStandIns;
    if (launch != nullptr &&
        !signatures_[{&instance, hasStandIns}].insert(lowering.signature()).second)
      return;
    if (isOverBudget()) {
      if (spent_.firstSkipped == nullptr) spent_.firstSkipped = &instance;
      return;
    }
    const executor::ShownLaunch shown = shownLaunchOf(lowering, launch);
    KernelModel& model = lowering.lower(&forecasts_);
    assert(isWellFormed(model));
    ++spent_.launches;
    hasGap_ |= !model.gap.empty();
    if (lowering.wasTooLarge()) ++spent_.tooLargeLaunches;
    const SkippedCode skipped =
        skippedCodeOf(lowering.sites().coverage, model.unreliable ? model.gap : "");
    KernelReport report = blank_;
    const bool isJudged = known == nullptr || hasNewStore(model, *known);
    const KernelVerdict verdict = isJudged ? analysis_->analyse(model) : KernelVerdict();
    if (isJudged) {
      assert(isWellFormed(model));
      addVerdicts(report, verdict, model, lowering, unit_.context);
      doubtExposedStores(report, verdict, model, skipped);
      if (hasStandIns) {
        for (const StoreReport* store : doubtAssumedLaunch(report, verdict, model)) {
          if (tests_) tests_->exclude(*store);
        }
      }
      if (options_.dumpsModels) report.models.push_back(printed(model, report.name));
    }
    const std::string overlooked = addOpenStores(report, skipped, unit_.context);
    // In a template, a call that stays unresolved already counts for all that it is passed.
    if (!overlooked.empty() && !instance.isDependentContext()) {
      markUnseenCode(report, model.unreliable ? model.gap : "a store in it is open: " + overlooked,
                     model.unreliable ? Loss::Limit : Loss::None);
    }
    spent_.work += lowering.work();
    if (isJudged && tests_) runLaunch(instance, shown, model, verdict, solver_, *tests_, report);
    reports_.push_back(std::move(report));
  }

  const ParsedUnit& unit_;
  const AnalysisOptions& options_;
  const Census& census_;
  LaunchesInSight launches_;
  LinearSolvers solver_;

  // Of the present kernel.
  KernelReport blank_;
  StatedKernel stated_;
  bool hasGap_ = false;
  LoopForecasts forecasts_;
  std::optional<executor::KernelTests> tests_;
  std::map<std::pair<const FunctionDecl*, bool>, llvm::StringSet<>> signatures_;
  struct {
    std::size_t launches = 0;
    std::size_t work = 0;
    std::size_t tooLargeLaunches = 0;
    const FunctionDecl* firstSkipped = nullptr;
  } spent_;

  // Of the present round of its launches.
  std::optional<KernelAnalysis> analysis_;
  std::vector<KernelReport> reports_;
};

std::vector<KernelReport> analyseDeviceCode(const ParsedUnit& unit, const AnalysisOptions& options,
                                            const Census& census, const Census& hostCensus,
                                            const UnitRequest& request) {
  std::vector<KernelReport> reports;
  std::optional<UnitAnalysis> analysis;
  for (const Kernel& kernel : census.kernels()) {
    if ((unit.isWanted && !unit.isWanted(*kernel.written)) || isUnusedWrapper(kernel)) continue;
    if (!analysis) analysis.emplace(unit, options, census, hostCensus, request.calls);
    reports.push_back(request.results != nullptr
                          ? analysis->analyseOrRecall(kernel, *request.results)
                          : analysis->analyse(kernel));
  }
  if (analysis && request.helpers != nullptr) analysis->addUses(*request.helpers);
  Functions reached = analysis ? analysis->reached : Functions();
  if (analysis && !analysis->reachedEarlier.empty()) {
    for (const FunctionDecl* entry : census.deviceEntries()) {
      const FunctionDecl* written = asWritten(*entry).getCanonicalDecl();
      if (analysis->reachedEarlier.contains(placeOf(*written))) reached.insert(written);
    }
  }
  // A lambda has no name to find it by in the host's pass.
  ParsedUnit onePass = unit;
  onePass.hostPass = nullptr;
  if (!census.algorithmCalls().empty()) {
    if (!analysis || unit.hostPass != nullptr)
      analysis.emplace(onePass, options, census, census, request.calls);
    for (const Kernel& functor : analysis->host().functors()) {
      if (!unit.isWanted || unit.isWanted(*functor.written))
        reports.push_back(withAdviceForFunctor(analysis->analyse(functor),
                                               analysis->host().of(*functor.instances.front())));
    }
    reached.set_union(analysis->reached);
    if (request.helpers != nullptr) analysis->addUses(*request.helpers);
  }
  llvm::append_range(reports, reportsBesideKernels(unit, census, std::move(reached),
                                                   analysis ? &analysis->host() : nullptr));
  if (request.summary != nullptr) *request.summary = summariseExports(census, reports);
  return reports;
}

/// The host may also name one in code that only its own pass has, or that an error has cost.
llvm::SmallVector<const clang::VarDecl*> fixedVariablesOf(const ParsedUnit& unit,
                                                          const Census& census,
                                                          const Census& hostCensus) {
  const auto onHost = hostCensus.fixedConstants();
  return llvm::filter_to_vector(census.fixedConstants(), [&](const clang::VarDecl* variable) {
    const auto isSame = [&](const auto* other) { return other->getName() == variable->getName(); };
    return llvm::any_of(onHost, isSame) &&
           !(unit.mayHaveLostLaunches && unit.mayHaveLostLaunches(variable->getName()));
  });
}

}  // namespace

std::vector<KernelReport> analyseUnit(const ParsedUnit& unit, const AnalysisOptions& options,
                                      const UnitRequest& request) {
  const Census census(unit.context);
  std::optional<Census> ofHostPass;
  const Census& hostCensus =
      unit.hostPass != nullptr ? ofHostPass.emplace(unit.hostPass->context) : census;

  for (const FunctionDecl* helper : request.helpers != nullptr ? census.helpers() : Functions()) {
    request.helpers->bodies[placeOf(*helper->getCanonicalDecl())] =
        locationOf(helper->getBody()->getSourceRange(), unit.context);
  }

  const bool wantsAllStreams = unit.isWanted && request.streams == UnitRequest::kAllStreams;
  StreamFindings races;
  if (wantsAllStreams) races = findStreamRaces(unit, census, hostCensus);
  const auto isWantedOrRaces = [&](const FunctionDecl& kernel) {
    return unit.isWanted(kernel) || races.contains(placeOf(kernel));
  };
  const auto fixed = fixedVariablesOf(unit, census, hostCensus);
  ParsedUnit widened = unit;
  widened.fixedVariables = fixed;
  if (wantsAllStreams) widened.isWanted = isWantedOrRaces;
  std::vector<KernelReport> reports =
      analyseDeviceCode(widened, options, census, hostCensus, request);

  if (!wantsAllStreams && request.streams != UnitRequest::kNoStreams &&
      (!unit.isWanted || !reports.empty()))
    races = findStreamRaces(unit, census, hostCensus);
  addStreamFindings(std::move(races), /*addsReports=*/!unit.isWanted || wantsAllStreams, reports);
  return mergeKernelReports(std::move(reports));
}

}  // namespace crl
