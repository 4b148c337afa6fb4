#include "project/planning/include_resolver.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

#include <deque>

#include "files/open_buffers.h"
#include "files/paths.h"
#include "project/setup/prelude.h"

namespace crl {
namespace {

using llvm::StringRef;

struct StandIn {
  StringRef prefix;  ///< Of the headers that it makes up for.
  StringRef header;
};

constexpr StringRef kTorch = "cuda_race_lint/torch.h";
constexpr StandIn kStandIns[] = {
    {"torch/", kTorch},
    {"ATen/", kTorch},
    {"c10/", kTorch},
    {"THC/", kTorch},
    {"pybind11/", kTorch},
    {"glm/", "cuda_race_lint/glm.h"},
    {"DirectXMath.h", "cuda_race_lint/directx_math.h"},
};

/// Kokkos's own code hides its loops from the analysis, so these give way to the stand-in even
/// where they are found. It defines their guards.
constexpr StringRef kKokkosHeaders[] = {"Kokkos_Atomic.hpp",
                                        "Kokkos_Core.hpp",
                                        "Kokkos_Core_fwd.hpp",
                                        "Kokkos_DualView.hpp",
                                        "Kokkos_Macros.hpp",
                                        "Kokkos_MathematicalConstants.hpp",
                                        "Kokkos_MathematicalFunctions.hpp",
                                        "Kokkos_Profiling_ScopedRegion.hpp",
                                        "Kokkos_Random.hpp",
                                        "Kokkos_ScatterView.hpp",
                                        "Kokkos_Sort.hpp",
                                        "Kokkos_StaticCrsGraph.hpp",
                                        "Kokkos_Timer.hpp",
                                        "Kokkos_UnorderedMap.hpp"};

constexpr StringRef kCxx20Headers[] = {"concepts", "span", "ranges", "numbers", "bit", "compare"};

}  // namespace

/// The search through the includes of one unit.
class IncludeResolver::Walk {
 public:
  Walk(IncludeResolver& resolver, const Frontend& frontend, SourceTree& tree, Unit& unit)
      : resolver_(resolver), frontend_(frontend), tree_(tree), unit_(unit) {}

  void run() {
    for (const std::string& header : unit_.flags.forcedIncludes) follow({header}, unit_.path);
    reach(unit_.path);
    followWaitingFiles();
    if (needsWholeKokkos_) {
      for (const std::string& header : kokkosHeaders_) reach(header);
      followWaitingFiles();
    }
    addStandInsForMacros();
    // The project's copy of a library, such as CUB, does not mix with the Toolkit's.
    if (bringsOwnLibrary_) unit_.preludeLayer = std::min(unit_.preludeLayer, 1U);
    unit_.flags.forcedIncludes.insert(unit_.flags.forcedIncludes.begin(), standIns_.begin(),
                                      standIns_.end());
    std::set<std::string> open{unit_.path};
    listLeadingIncludes(unit_.path, open);
  }

  bool wantsCxx20() const { return needsCxx20_; }

 private:
  void followWaitingFiles() {
    for (; !waiting_.empty(); waiting_.pop_front()) {
      const SourceFacts& facts = resolver_.factsOf(waiting_.front());
      for (const Include& include : facts.includes) follow(include, waiting_.front());
      unit_.configuresLibraries |= llvm::any_of(facts.macros, configuresLibraries);
      needsCxx20_ |= facts.usesConcepts;
      if (facts.declaresTextureReference) addStandIn("cuda_race_lint/texture_references.h");
    }
  }

  /// Those that the unit's own files may make needless.
  void addStandInsForMacros() {
    const auto anyFile = [&](auto holds) {
      return llvm::any_of(unit_.reach, [&](auto& path) { return holds(resolver_.factsOf(path)); });
    };
    const auto isDefined = [&](StringRef macro) {
      return anyFile(
          [&](const SourceFacts& facts) { return llvm::is_contained(facts.macros, macro); });
    };
    if (standIns_.contains(kTorch.str()) && !isDefined("CUDA_KERNEL_LOOP"))
      addStandIn("cuda_race_lint/torch_loops.h");
    // Headers that are missing are still reported, since the stand-in has only a part of Kokkos.
    if (!needsWholeKokkos_ && llvm::none_of(kKokkosMarks, isDefined) &&
        (!kokkosHeaders_.empty() || anyFile(std::mem_fn(&SourceFacts::usesKokkos)))) {
      addStandIn("cuda_race_lint/kokkos.h");
    }
  }

  /// Lists the includes with which a file opens, each after those with which it opens itself.
  /// False if that stopped early.
  bool listLeadingIncludes(const std::string& path, std::set<std::string>& open) {
    const SourceFacts& facts = resolver_.factsOf(path);
    for (const Include& include :
         llvm::ArrayRef(facts.includes).take_front(facts.leadingIncludes)) {
      const std::string found = findUserFile(include, path);
      if (found.empty() &&
          (isSystemHeader(include) || unit_.replacedHeaders.contains(include.name))) {
        if (isSystemHeader(include)) addLeading("#include <" + include.name + ">\n");
        continue;
      }
      if (!needsWholeKokkos_ && kokkosHeaders_.contains(found)) continue;
      // A header that is meant to be read twice, or that leads back here, has to stay in its place.
      if (found.empty() || open.contains(found) ||
          (inclusions_[found] > 1 && !resolver_.factsOf(found).hasGuard))
        return false;
      const std::string line = "#import \"" + found + "\"\n";
      if (llvm::is_contained(unit_.leadingIncludes, line)) continue;
      open.insert(found);
      if (!listLeadingIncludes(found, open)) return false;
      open.erase(found);
      addLeading(line);
    }
    return true;
  }

  void addLeading(const std::string& line) {
    if (!llvm::is_contained(unit_.leadingIncludes, line)) unit_.leadingIncludes.push_back(line);
  }

  void reach(const std::string& path) {
    ++inclusions_[path];
    if (unit_.reach.insert(path).second) waiting_.push_back(path);
  }

  std::string search(llvm::ArrayRef<std::string> directories, const std::string& name) {
    for (const std::string& directory : directories) {
      const std::string& found = resolver_.probe(directory + "/" + name);
      if (!found.empty()) return found;
    }
    return "";
  }

  std::string findUserFile(const Include& include, StringRef includer) {
    if (llvm::sys::path::is_absolute(include.name)) return resolver_.probe(include.name);
    std::string found;
    if (!include.angled) {
      found = search(llvm::sys::path::parent_path(includer).str(), include.name);
      if (found.empty()) found = search(unit_.flags.quoteDirs, include.name);
    }
    if (found.empty()) found = search(unit_.flags.includeDirs, include.name);
    return found.empty() ? search(unit_.flags.thirdPartyDirs, include.name) : found;
  }

  /// Any other of Kokkos's headers builds on parts that the stand-in lacks.
  void reachOrLeaveToKokkos(const std::string& path) {
    const StringRef name = llvm::sys::path::filename(path);
    if (!needsWholeKokkos_ && llvm::is_contained(kKokkosHeaders, name)) {
      kokkosHeaders_.insert(path);
      return;
    }
    noteKokkos(name);
    reach(path);
  }

  void noteKokkos(StringRef name) {
    needsWholeKokkos_ |= name.starts_with("Kokkos_") && name.ends_with(".hpp") &&
                         !llvm::is_contained(kKokkosHeaders, name);
  }

  void follow(const Include& include, StringRef includer) {
    if (const std::string found = findUserFile(include, includer); !found.empty()) {
      bringsOwnLibrary_ |= preludeLayerOf(include.name) > 1 && isSystemHeader(include);
      return reachOrLeaveToKokkos(found);
    }
    if (isSystemHeader(include)) {
      noteKokkos(llvm::sys::path::filename(include.name));
      unit_.preludeLayer = std::max(unit_.preludeLayer, preludeLayerOf(include.name));
      needsCxx20_ |= llvm::is_contained(kCxx20Headers, include.name);
      return;
    }
    const std::string directory = tree_.directoryWith(include.name, includer);
    if (const std::string found = directory.empty() ? "" : search(directory, include.name);
        !found.empty() && found != includer) {
      // A directory for quoted includes cannot hide a system header by accident.
      (include.angled ? unit_.flags.includeDirs : unit_.flags.quoteDirs).push_back(directory);
      return reachOrLeaveToKokkos(found);
    }
    for (const StandIn& standIn : kStandIns) {
      if (!StringRef(include.name).starts_with(standIn.prefix)) continue;
      unit_.replacedHeaders.insert(include.name);
      addStandIn(standIn.header);
    }
  }

  bool isSystemHeader(const Include& include) {
    return !search(frontend_.systemDirs, include.name).empty();
  }

  void addStandIn(StringRef header) {
    if (!standIns_.insert(header.str()).second) return;
    const std::string path = search(frontend_.systemDirs, header.str());
    for (const Include& include : resolver_.factsOf(path).includes) {
      unit_.preludeLayer = std::max(unit_.preludeLayer, preludeLayerOf(include.name));
    }
  }

  IncludeResolver& resolver_;
  const Frontend& frontend_;
  SourceTree& tree_;
  Unit& unit_;
  std::deque<std::string> waiting_;
  std::set<std::string> standIns_;
  llvm::StringMap<unsigned> inclusions_;  ///< How many #include lines name each file.
  std::set<std::string> kokkosHeaders_;   ///< Those that were found, and left to the stand-in.
  bool needsWholeKokkos_ = false;
  bool bringsOwnLibrary_ = false;
  bool needsCxx20_ = false;
};

llvm::Expected<Unit> IncludeResolver::makeUnit(const std::string& path, CompileFlags flags,
                                               SourceTree& tree) {
  Unit unit;
  unit.path = path;
  unit.flags = flags;
  unit.dialect = toolchain_.extractDialect(unit.flags);
  llvm::Expected<const Frontend&> frontend = toolchain_.frontendFor(unit.dialect);
  if (!frontend) return frontend.takeError();
  Walk walk(*this, *frontend, tree, unit);
  walk.run();
  if (!walk.wantsCxx20() || !flags.standard.empty()) return unit;
  flags.standard = "c++20";
  return makeUnit(path, std::move(flags), tree);
}

bool IncludeResolver::definesKernels(const std::string& path) {
  Verdict& verdict = verdicts_[path];
  if (!verdict.hasKernels && verdict.wordsTried < kernelWords_.size()) {
    verdict = {usesAnyOf(textOrNothing(path), kernelWords_), kernelWords_.size()};
  }
  return verdict.hasKernels;
}

std::set<std::string> IncludeResolver::openSwitchesOf(const Unit& unit) {
  std::set<std::string> switches;
  for (const std::string& path : unit.reach) {
    const auto holdsIt = [&](const std::string& directory) { return isWithin(path, directory); };
    if (llvm::none_of(unit.flags.thirdPartyDirs, holdsIt))
      switches.insert(factsOf(path).switches.begin(), factsOf(path).switches.end());
  }
  std::erase_if(switches, [&](StringRef name) {
    return setsOrClears(unit.flags, name) || name == "CUDART_VERSION" || name == "CUDA_VERSION";
  });
  for (const std::string& path : unit.reach) {
    if (switches.empty()) break;
    for (const std::string& macro : factsOf(path).macros) switches.erase(macro);
  }
  return switches;
}

const SourceFacts& IncludeResolver::factsOf(const std::string& path) {
  const auto [entry, isNew] = facts_.try_emplace(path);
  if (isNew) {
    const std::string text = textOrNothing(path);
    hashes_[path] = llvm::xxh3_64bits(text);
    entry->second = scanSource(text);
    kernelWords_.insert(entry->second.kernelMacros.begin(), entry->second.kernelMacros.end());
  }
  return entry->second;
}

const std::string& IncludeResolver::probe(const std::string& path) {
  const auto [entry, isNew] = probed_.try_emplace(path);
  if (isNew && (llvm::sys::fs::is_regular_file(path) || openBufferOf(path)))
    entry->second = realPath(path);
  return entry->second;
}

}  // namespace crl
