#include "project/scheduler.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/xxhash.h>

#include "files/paths.h"
#include "project/parsing/parser.h"
#include "project/setup/prelude.h"
#include "project/workers/archive.h"

namespace crl {
namespace {

/// Precompiling costs more than parsing, so it pays only for what is used this often.
constexpr std::size_t kUsesWorthPrecompiling = 3;

Cache cacheFor(const LintRequest& request) {
  if (!request.useCache) return {"", ""};
  return {request.cacheDir.empty() ? Cache::defaultDirectory() : request.cacheDir,
          Cache::thisBuild()};
}

llvm::Expected<WorkerResult> unpack(llvm::Expected<std::string> bytes) {
  if (!bytes) return bytes.takeError();
  std::optional<WorkerResult> result =
      WorkerResult::unpack(llvm::MemoryBuffer::getMemBufferCopy(*bytes));
  if (!result) return llvm::createStringError("its worker ended without a result");
  return std::move(*result);
}

/// The unit as far as its first includes, without what tells it from others that start alike.
Unit prefixOf(Unit unit, std::size_t includes) {
  unit.path.clear();
  unit.reach.clear();
  unit.focus.reset();
  unit.configuresLibraries = false;
  unit.replacedHeaders.clear();
  unit.leadingIncludes.resize(includes);
  return unit;
}

/// The layers that can be used: those before the first that failed.
std::vector<llvm::StringRef> usable(const std::vector<WorkerResult>& layers) {
  std::vector<llvm::StringRef> bytes;
  for (const WorkerResult& layer : layers) {
    if (layer.data().empty()) break;
    bytes.push_back(layer.data());
  }
  return bytes;
}

}  // namespace

Scheduler::Scheduler(const LintRequest& request, const AnalysisOptions& options,
                     Toolchain& toolchain)
    : options_(options),
      toolchain_(toolchain),
      cache_(cacheFor(request)),
      pool_(request.jobs, request.limits),
      progress_(request.showProgress) {}

std::vector<UnitOutcome> Scheduler::lint(const std::vector<Unit>& units,
                                         llvm::ArrayRef<Linkage> linkages) {
  const Linkage none;
  std::vector<UnitOutcome> outcomes(units.size());
  progress_.expect(units.size());
  for (auto [index, unit, outcome] : llvm::enumerate(units, outcomes)) {
    if (!unit.failure.empty()) {
      outcome = failedOutcome(unit.path, unit.failure);
      progress_.advance();
      continue;
    }
    Prelude& prelude = preludes_[unit.dialect];
    // Making the unit has already run the driver on its dialect.
    prelude.frontend = &llvm::cantFail(toolchain_.frontendFor(unit.dialect));
    prelude.waiting.push_back({&unit, &outcome, linkages.empty() ? &none : &linkages[index]});
  }
  for (auto& [dialect, prelude] : preludes_) advance(prelude);
  pool_.run();
  return outcomes;
}

std::string Scheduler::recipeOf(const Prelude& prelude, unsigned layers) {
  const std::size_t known = std::min<std::size_t>(layers, prelude.recipes.size());
  return known == 0 ? archive::bytesOf(prelude.frontend->arguments) : prelude.recipes[known - 1];
}

void Scheduler::advance(Prelude& prelude) {
  const unsigned next = prelude.layers.size();
  const auto needsNext = [&](const Task& task) { return task.unit->preludeLayer >= next; };
  // In the cache, a layer also serves later runs. And as text it would be read along the unit's
  // include path, where a file such as the project's own cuda.h could stand in for the Toolkit's.
  const auto insists = [&](const Task& task) {
    return needsNext(task) && (cache_.isOn() || !includeFlags(task.unit->flags).empty());
  };
  const std::size_t uses = llvm::count_if(prelude.waiting, needsNext);
  const bool goesOn = usable(prelude.layers).size() == next &&
                      (uses >= kUsesWorthPrecompiling || llvm::any_of(prelude.waiting, insists));
  std::vector<Task> ready;
  for (Task& task : std::exchange(prelude.waiting, {})) {
    if (goesOn && needsNext(task)) {
      prelude.waiting.push_back(std::move(task));
      continue;
    }
    task.recipe = archive::bytesOf(recipeOf(prelude, task.unit->preludeLayer + 1), *task.unit,
                                   options_, *task.linkage);
    if (const std::optional<WorkerResult> result = cache_.load(task.recipe)) {
      complete(task, *result);
    } else if (task.linkage->wanted.empty() &&
               task.unit->preludeLayer < usable(prelude.layers).size()) {
      ready.push_back(std::move(task));
    } else {
      start(prelude, task, nullptr);
    }
  }
  sharePrefixes(prelude, ready);
  if (!goesOn) return;

  const std::string recipe = recipeOf(prelude, next) + preludeText(next);
  precompile(
      recipe, [&prelude] { return precompileLayer(*prelude.frontend, {usable(prelude.layers)}); },
      [this, &prelude, recipe](WorkerResult layer) {
        prelude.recipes.push_back(archive::bytesOf(llvm::xxh3_64bits(recipe), layer.inputDigest()));
        prelude.layers.push_back(std::move(layer));
        advance(prelude);
      });
}

void Scheduler::sharePrefixes(const Prelude& prelude, const std::vector<Task>& tasks) {
  struct Group {
    Unit prefix;
    std::size_t candidates = 0;
    std::vector<Task> members;
  };
  std::map<std::string, Group> groups;            // By recipe.
  std::vector<std::vector<std::string>> choices;  // The recipes of each task, the longest first.
  for (const Task& task : tasks) {
    std::vector<std::string>& recipes = choices.emplace_back();
    const Unit& unit = *task.unit;
    for (std::size_t length = unit.leadingIncludes.size() + 1; length-- > 0;) {
      // Only the user's headers, and stand-ins, are worth it.
      if (length == 0 ? unit.flags.forcedIncludes.empty()
                      : !unit.leadingIncludes[length - 1].starts_with("#import"))
        continue;
      Unit prefix = prefixOf(unit, length);
      recipes.push_back(archive::bytesOf(recipeOf(prelude, unit.preludeLayer + 1), prefix));
      ++groups.try_emplace(recipes.back(), Group{std::move(prefix)}).first->second.candidates;
    }
  }
  for (const auto [task, recipes] : llvm::zip(tasks, choices)) {
    const bool isBeingEdited = task.unit->focus && cache_.isOn();
    const auto chosen = llvm::find_if(recipes, [&](const std::string& recipe) {
      return isBeingEdited || groups[recipe].candidates >= kUsesWorthPrecompiling ||
             cache_.hasEntry(recipe);
    });
    if (chosen == recipes.end()) {
      start(prelude, task, nullptr);
    } else {
      groups[*chosen].members.push_back(task);
    }
  }
  for (const auto& [recipe, group] : groups) {
    if (group.members.empty()) continue;
    precompile(
        recipe,
        [&prelude, unit = group.prefix] {
          return precompilePrefix(unit, *prelude.frontend, {usable(prelude.layers)});
        },
        [this, &prelude, members = group.members](WorkerResult result) {
          const Shared prefix =
              result.data().empty() ? nullptr : std::make_shared<WorkerResult>(std::move(result));
          for (const Task& task : members) start(prelude, task, prefix);
        });
  }
}

void Scheduler::precompile(const std::string& recipe, std::function<std::string()> make,
                           const std::function<void(WorkerResult)>& use) {
  if (std::optional<WorkerResult> result = cache_.load(recipe)) return use(std::move(*result));
  pool_.addFirst({std::move(make), [this, recipe, use](llvm::Expected<std::string> bytes) {
                    // After a failure the headers are read as text, where the fault shows.
                    auto result = llvm::expectedToOptional(unpack(std::move(bytes)));
                    if (result) cache_.store(recipe, *result);
                    use(result ? std::move(*result) : WorkerResult());
                  }});
}

void Scheduler::start(const Prelude& prelude, const Task& task, const Shared& prefix) {
  pool_.add({[this, &prelude, task, prefix] {
               return lintUnit(
                   *task.unit, *prelude.frontend,
                   {usable(prelude.layers), prefix.get(), kernelResultsBeforeEdit(task)}, options_,
                   *task.linkage);
             },
             [this, task](llvm::Expected<std::string> bytes) {
               llvm::Expected<WorkerResult> result = unpack(std::move(bytes));
               if (result) {
                 cache_.store(task.recipe, *result);
                 return complete(task, *result);
               }
               *task.outcome = failedOutcome(task.unit->path, llvm::toString(result.takeError()));
               progress_.advance();
             }});
}

std::optional<std::string> Scheduler::kernelResultsBeforeEdit(const Task& task) {
  if (!cache_.isOn()) return std::nullopt;
  const std::optional<Cache::Outdated> entry = cache_.loadOutdated(task.recipe);
  if (!entry) return "";
  UnitOutcome before;
  llvm::StringRef bytes = entry->result.data();
  archive::read(bytes, before);
  // The keys of the results cover the user's files, and no system header.
  const auto isUsers = [&](const std::string& path) {
    return llvm::is_contained(before.filesRead, realPath(path));
  };
  return llvm::all_of(entry->editedFiles, isUsers) ? before.kernelResults : "";
}

void Scheduler::complete(const Task& task, const WorkerResult& result) {
  llvm::StringRef bytes = result.data();
  archive::read(bytes, *task.outcome);
  task.outcome->kernelResults = {};
  progress_.advance();
}

}  // namespace crl
