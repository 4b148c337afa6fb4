#include "project/parsing/differences.h"

#include <llvm/ADT/STLExtras.h>

namespace crl {
namespace {

using llvm::is_contained;
using Node = NameGraph::Node;

/// Their headers hold the kernels that run the user's functors.
constexpr Token kLaunchingLibraries[] = {"thrust", "Kokkos"};

bool isKernel(const Node& node) { return node.side == Side::Kernel; }
bool mayRunOnHost(const Node& node) { return node.side == Side::Either || node.side == Side::Host; }
bool mayRunOnDevice(const Node& node) {
  return node.side == Side::Either || node.side == Side::Device;
}

bool holdsLaunch(const Node& node) {
  return llvm::any_of(node.words,
                      [](Token t) { return t == "<<<" || t.starts_with("cudaLaunch"); });
}

bool launchesWithAttributes(const Node& node) {
  return llvm::any_of(node.words, [](Token t) { return t.starts_with("cudaLaunchKernelEx"); });
}

bool allowsEarlyStart(const Node& node) {
  return is_contained(node.words, "cudaLaunchAttributeProgrammaticStreamSerialization");
}

bool callsLaunchingLibrary(const Node& node) {
  return node.kind == Passage::Kind::Declaration &&
         llvm::any_of(kLaunchingLibraries, [&](Token t) { return is_contained(node.words, t); });
}

}  // namespace

Differences::Differences(const NameGraph* names, bool isOneBuild)
    : isOneBuild_(isOneBuild), graph_(names) {
  if (names != nullptr) findTests(nullptr);
}

Differences::Differences(const NameGraph& names, const Differences& whole)
    : isOneBuild_(whole.isOneBuild_), graph_(&names) {
  findTests(&whole);
}

void Differences::findTests(const Differences* whole) {
  const NameGraph& graph = *graph_;
  for (const auto [index, node] : llvm::enumerate(graph.nodes())) {
    ArchitectureTests tests(node, graph);
    if (isOneBuild_) tests = tests.withinBuild();
    if (tests.empty()) continue;
    ofAll_.add(tests);
    ownTests_[index] = std::move(tests);
  }
  unnamed_ = graph.where([](const Node& node) {
    return node.kind == Passage::Kind::Declaration && node.names.empty() && !isKernel(node);
  });

  const Nodes kernels = graph.where(isKernel);
  const Nodes libraryCalls = graph.where(callsLaunchingLibrary);
  Nodes launchers = graph.where(holdsLaunch);
  launchers |= kernels;
  launchers = graph.usersOf(std::move(launchers), mayRunOnHost);
  launchers |= libraryCalls;
  launchers |= unnamed_;
  // A class that holds a kernel may hold its launch too.
  launchers.reset(
      graph.where([](const Node& node) { return isKernel(node) && !holdsLaunch(node); }));
  // What the launchers name may be handed to a kernel, which runs it on the device.
  const Nodes handedOver = graph.usedBy(graph.usedBy(launchers, mayRunOnHost), mayRunOnDevice);
  ofTemplateArguments_ = testsOf(handedOver).withinBuild();
  launchers.reset(graph.where([](const Node& node) { return node.side == Side::Device; }));
  const ArchitectureTests onHost = testsOf(graph.usedBy(launchers, mayRunOnHost));
  ofLaunches_ = onHost.withinBuild();
  ofHostBuilds_ = whole != nullptr ? whole->ofHostBuilds_ : onHost.comparingBuilds();
  ofStreams_ = whole != nullptr ? whole->ofStreams_ : ofDependentLaunches();

  Nodes roots = kernels;
  roots |= libraryCalls;
  for (const unsigned root : roots.set_bits())
    ofEachKernel_.push_back(ofKernel(Nodes(roots.size()).set(root)));
}

ArchitectureTests Differences::testsOf(const Nodes& nodes) const {
  ArchitectureTests tests;
  for (const auto& [index, own] : ownTests_) {
    if (nodes[index]) tests.add(own);
  }
  return tests;
}

/// A dependent launch needs sm_90, so its launcher may ask whether the build has that.
ArchitectureTests Differences::ofDependentLaunches() const {
  const Nodes launchers = graph_->usedBy(graph_->where(launchesWithAttributes), mayRunOnHost);
  if (!launchers.anyCommon(graph_->where(allowsEarlyStart))) return {};
  return testsOf(launchers).askingForBuildsFrom(*parseArchitecture("sm_90"));
}

ArchitectureTests Differences::ofKernel(Nodes kernel) const {
  assert(graph_);
  // A template may be given code that only its launchers name.
  const bool isGeneric = llvm::any_of(kernel.set_bits(), [&](unsigned index) {
    const Node& node = graph_->nodes()[index];
    const auto makesTemplate = [&](unsigned used) {
      const Node& macro = graph_->nodes()[used];
      return macro.kind == Passage::Kind::Macro && is_contained(macro.words, "template");
    };
    return is_contained(node.words, "template") || llvm::any_of(node.uses, makesTemplate);
  });
  kernel |= unnamed_;
  ArchitectureTests tests = testsOf(graph_->usedBy(std::move(kernel), mayRunOnDevice));
  tests.add(ofHostBuilds_);
  if (isGeneric) tests.add(ofTemplateArguments_);
  return tests;
}

const ArchitectureTests& Differences::ofKernelAt(const Location& location) {
  if (!graph_) return ofAll_;
  const auto [entry, isNew] = byLocation_.try_emplace(location);
  if (isNew) {
    Nodes kernel = graph_->at(location.file, location.line);
    entry->second = kernel.none() ? ofAll_ : ofKernel(std::move(kernel));
  }
  return entry->second;
}

bool Differences::isLaunchedOnDevice(llvm::StringRef kernel) const {
  if (!graph_) return false;
  return llvm::any_of(graph_->nodes(), [&](const Node& node) {
    const bool isClass = is_contained(node.words.take_until([](Token t) { return t == "("; }), "{");
    return !mayRunOnHost(node) && !isClass && holdsLaunch(node) && is_contained(node.words, kernel);
  });
}

}  // namespace crl
