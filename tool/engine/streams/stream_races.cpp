#include "engine/streams/stream_races.h"

#include <set>

#include "engine/streams/region_overlap.h"
#include "engine/streams/stream_order.h"
#include "engine/streams/tracer.h"
#include "frontend/interpreter/interpreter.h"
#include "frontend/source/signature.h"
#include "frontend/source/source_location.h"
#include "model/arithmetic.h"
#include "model/limits.h"
#include "rules/stream-race.h"

namespace crl {
namespace {

using clang::FunctionDecl;

/// A query that the solver gives up on costs about this many others.
constexpr int kQueriesPerFailure = 100;

/// What the traces of a unit share.
struct Search {
  const ParsedUnit& unit;
  Footprints::OnDevice onDevice;
  LinearSolvers solvers;
  HostHelpers helpers;
  std::size_t steps = 0;
  std::size_t trialSteps = 0;
  int queries = 0;
  Functions askedForWait;
  /// Each with the kernel that takes part, or else with the entry point.
  std::vector<std::pair<const FunctionDecl*, Finding>> findings;

  bool isOverBudget() const {
    return steps >= limits::streams::kStepsPerUnit || queries >= limits::streams::kQueriesPerUnit;
  }
};

/// Looks for pairs of steps that share bytes and are not ordered.
class TraceSearch {
 public:
  TraceSearch(Search& search, SymbolicThread& host, const Trace& trace, const FunctionDecl& entry)
      : search_(search),
        host_(host),
        trace_(trace),
        entry_(entry),
        footprints_(search.unit, host, search.onDevice) {}

  void run() {
    for (const Step& launch : trace_.earlyLaunches) checkForWait(launch);
    const llvm::ArrayRef<Step> steps = trace_.steps;
    const std::size_t mostWork = host_.pool.work() + limits::streams::kTermWorkOnOrder;
    for (const auto [index, work] : llvm::enumerate(steps)) {
      if (work.kind != Step::kWork || work.stream == kHostThread || work.buffers.empty()) continue;
      StreamOrder order(trace_, work);
      for (const Step& later : steps.drop_front(index + 1)) {
        if (order.isOver() || search_.isOverBudget() || host_.pool.work() > mostWork) break;
        const Term isNext = order.directlyPrecedes(later);
        if (mayMeet(work, later)) {
          ask(work, later, !order.precedes(later), false);
          ask(work, later, isNext, true);
        }
        order.advance(later, !isNext.isFalse() && !footprintOf(later).mayWait);
      }
    }
  }

 private:
  static bool mayMeet(const Step& work, const Step& later) {
    const auto isShared = [&](Term buffer) { return llvm::is_contained(work.buffers, buffer); };
    return later.kind == Step::kWork && later.graph == work.graph && !later.isOverInPractice &&
           (!work.isOverInPractice || later.stream == kHostThread) &&
           llvm::any_of(later.buffers, isShared);
  }

  /// A kernel that never waits may read what any kernel before it is still writing.
  void checkForWait(const Step& step) {
    const FunctionDecl& kernel = *step.launches[0].kernel;
    if (entry_.isMain() || !search_.askedForWait.insert(&asWritten(kernel))) return;
    // The host's pass need not have the kernel's body.
    const FunctionDecl* onDevice = search_.onDevice(kernel);
    if (onDevice == nullptr || mayNameDependencyWait(*onDevice)) return;
    const std::vector<Region>& regions = footprintOf(step).regions;
    const auto first = llvm::find_if(regions, [](const Region& region) { return !region.writes; });
    if (first == regions.end()) return;
    StreamRace race{
        .later = sideOf(step, *first), .buffer = first->name, .isDependentLaunch = true};
    search_.findings.emplace_back(&kernel, findingOfUnseenWork(race));
  }

  const Footprint& footprintOf(const Step& step) {
    const Footprint& footprint = footprints_.of(step);
    search_.steps += std::exchange(footprints_.stepsRun, 0);
    return footprint;
  }

  /// How bad it is that the two meet. None where the runtime keeps them apart.
  std::optional<Level> levelOf(const Step& work, const Region& first, const Step& later,
                               const Region& second) const {
    if (first.buffer != second.buffer || (!first.writes && !second.writes)) return std::nullopt;
    if (first.isAtomic && second.isAtomic) return std::nullopt;
    if (first.isForHost && later.stream == kHostThread && !second.writes) return std::nullopt;
    const MemoryKind kind = trace_.buffers.lookup(first.buffer).kind;
    const bool isStaged = later.stream == kHostThread && !later.frees && work.launches.empty() &&
                          kind != MemoryKind::Pinned && kind != MemoryKind::Managed;
    if (later.stream == kHostThread && work.mayBlock) return std::nullopt;
    if (!isStaged) return Level::Error;
    return first.writes ? std::optional(Level::Note) : std::nullopt;
  }

  void ask(const Step& work, const Step& later, Term isUnordered, bool isDependent) {
    const Term happens = isUnordered && work.guard && later.guard;
    // One missing wait is one finding, however much work follows it on that stream.
    if (happens.isFalse() || told_.contains(later.site) ||
        waitsTold_.contains({work.site, later.stream}))
      return;
    int& queries = queries_[{work.site, later.site}];
    if (queries >= limits::streams::kQueriesPerPair) return;
    const Footprint& earlier = footprintOf(work);
    for (const Region& second : footprintOf(later).regions) {
      for (const Region& first : earlier.regions) {
        const std::optional<Level> level = levelOf(work, first, later, second);
        if (!level || (isDependent && second.isEarly.isFalse())) continue;
        if (++queries > limits::streams::kQueriesPerPair ||
            ++search_.queries > limits::streams::kQueriesPerUnit)
          return;
        const Term bytes = trace_.buffers.lookup(first.buffer).bytes;
        const Term context = footprints_.import(happens);
        search_.solvers.startKernel();
        const auto overlap = findOverlap(search_.solvers, first, second,
                                         isDependent ? context && second.isEarly : context,
                                         bytes.exists() ? footprints_.import(bytes) : bytes);
        if (search_.solvers.wastedOnKernel > 0) search_.queries += kQueriesPerFailure;
        if (!overlap) continue;
        const std::string name = trace_.buffers.lookup(first.buffer).name;
        return tell(work, later,
                    {.earlier = sideOf(work, first),
                     .later = sideOf(later, second),
                     .buffer = name.empty() ? first.name : name,
                     .byte = overlap->byte,
                     .arguments = overlap->arguments,
                     .dependsOnData = overlap->certainty != Certainty::Certain,
                     .isStaged = level == Level::Note,
                     .isDependentLaunch = isDependent});
      }
    }
  }

  StreamRace::Side sideOf(const Step& step, const Region& region) const {
    StreamRace::Side side{.subject = step.subject,
                          .site = host_.sites.describe(step.site, host_.context),
                          .access = region.site,
                          .writes = region.writes,
                          .frees = step.frees};
    using enum StreamRace::Queue;
    const Stream::Kind kind = trace_.streams[step.stream].kind;
    side.queue = kind == Stream::kHost          ? Host
                 : kind == Stream::kLegacy      ? Legacy
                 : kind == Stream::kNonBlocking ? NonBlocking
                 : kind == Stream::kGiven       ? Given
                 : kind == Stream::kNode        ? Node
                                                : Blocking;
    if (step.stream == kPerThreadStream) side.queue = PerThread;
    if (const clang::Expr* source = step.streamSource) {
      source = source->IgnoreImplicit();
      // Thrust's policy stands for its stream.
      const auto* on = llvm::dyn_cast<clang::CXXMemberCallExpr>(source);
      if (on != nullptr && on->getType()->isRecordType() && on->getNumArgs() == 1)
        source = on->getArg(0);
      side.stream = textOf(source->getSourceRange(), host_.context);
    }
    return side;
  }

  void tell(const Step& work, const Step& later, StreamRace race) {
    // Launchers call all streams alike, and their caller does not.
    const std::string& first = trace_.streams[work.stream].name;
    const std::string& second = trace_.streams[later.stream].name;
    if (race.earlier.stream == race.later.stream && first != second && !first.empty() &&
        !second.empty()) {
      race.earlier.stream = first;
      race.later.stream = second;
    }
    told_.insert(later.site);
    waitsTold_.insert({work.site, later.stream});
    const Step& owner = later.launches.empty() ? work : later;
    search_.findings.emplace_back(owner.launches.empty() ? &entry_ : owner.launches[0].kernel,
                                  findingOf(race));
  }

  Search& search_;
  SymbolicThread& host_;
  const Trace& trace_;
  const FunctionDecl& entry_;
  Footprints footprints_;
  std::map<std::pair<int, int>, int> queries_;  ///< By the sites of both steps.
  std::set<int> told_;
  std::set<std::pair<int, int>> waitsTold_;  ///< The earlier site, and the later stream.
};

/// Returns the functions that the run has entered.
Functions searchFrom(const FunctionDecl& entry, bool isTrial, const ParsedUnit& hostUnit,
                     StreamCode& code, Search& search) {
  KernelModel model;
  SymbolicThread host(hostUnit, model, true);
  const Term one = host.pool.constant(1);
  model.threadIdx = model.blockIdx = model.blockDim = model.gridDim = Axes{one, one, one};
  host.run.stepsLeft =
      isTrial ? limits::streams::kTrialStepsPerEntry : limits::streams::kStepsPerEntry;
  Tracer tracer(host, code);
  tracer.stepsInReserve = limits::streams::kStepsPerEntry - host.run.stepsLeft;
  const auto isFollowed = [&](const FunctionDecl& f) { return code.mayUseStreams(f); };
  const auto note = [&](Launch launch) { tracer.noteLaunch(std::move(launch)); };
  const auto none = [](const clang::CallExpr&) { return Functions(); };
  Interpreter interpreter(host, {isFollowed, note, none, &search.helpers}, &tracer);
  const std::vector<Value> arguments = interpreter.anyArguments(entry);
  tracer.noteEntry(entry, arguments);
  interpreter.runEntry(entry, arguments);
  (tracer.stepsInReserve > 0 ? search.trialSteps : search.steps) += host.run.stepsRun;
  // A jump backwards may have led past a wait.
  if (host.run.jumps.empty() || host.run.isExhausted())
    TraceSearch(search, host, tracer.trace, entry).run();
  Functions entered;
  entered.insert_range(llvm::make_first_range(host.sites.coverage.entered));
  return entered;
}

}  // namespace

StreamFindings findStreamRaces(const ParsedUnit& unit, const Census& census,
                               const Census& hostCensus) {
  StreamCode code(hostCensus);
  const auto onDevice = [&](const FunctionDecl& launched) -> const FunctionDecl* {
    if (unit.hostPass == nullptr) return &launched;
    for (const Kernel& kernel : census.kernels()) {
      for (const FunctionDecl* instance : kernel.instances) {
        if (unit.onHost(*instance) == &launched) return instance;
      }
    }
    return nullptr;
  };
  Search search{unit, onDevice};
  Functions entered;
  for (const auto [entry, isOwn] : code.entryPoints()) {
    if (!entered.contains(entry) && !search.isOverBudget() &&
        (isOwn || search.trialSteps < limits::streams::kTrialStepsPerUnit))
      entered.set_union(searchFrom(*entry, !isOwn, unit.hostPass != nullptr ? *unit.hostPass : unit,
                                   code, search));
  }

  StreamFindings findings;
  std::set<Location> told;
  for (auto& [function, finding] : search.findings) {
    if (!told.insert(finding.location).second) continue;
    KernelReport& report = findings[placeOf(asWritten(*function))];
    report.name = function->getNameAsString();
    report.findings.push_back(std::move(finding));
  }
  return findings;
}

void addStreamFindings(StreamFindings findings, bool addsReports,
                       std::vector<KernelReport>& reports) {
  for (auto& [place, found] : findings) {
    auto report = std::ranges::find(reports, place, &KernelReport::location);
    if (report == reports.end()) {
      if (!addsReports) continue;
      report = reports.insert(
          report,
          {.name = found.name, .location = place, .evidence = KernelReport::Evidence::Launched});
    }
    for (Finding& finding : found.findings) {
      finding.kernel = report->name;
      report->findings.push_back(std::move(finding));
    }
  }
}

}  // namespace crl
