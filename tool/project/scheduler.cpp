#include "project/scheduler.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/xxhash.h>

#include "project/archive.h"
#include "project/parser.h"
#include "project/prelude.h"

namespace crl {
namespace {

Cache cacheFor(const LintRequest& request) {
  if (!request.useCache) return {"", ""};
  return {request.cacheDir.empty() ? Cache::defaultDirectory() : request.cacheDir,
          Cache::thisBuild()};
}

llvm::Expected<Product> unpack(llvm::Expected<std::string> bytes) {
  if (!bytes) return bytes.takeError();
  std::optional<Product> product = Product::unpack(llvm::MemoryBuffer::getMemBufferCopy(*bytes));
  if (!product) return llvm::createStringError("its worker ended without a result");
  return std::move(*product);
}

/// The layers that can be used: those before the first that failed.
std::vector<llvm::StringRef> usable(const std::vector<Product>& layers) {
  std::vector<llvm::StringRef> bytes;
  for (const Product& layer : layers) {
    if (layer.data().empty()) break;
    bytes.push_back(layer.data());
  }
  return bytes;
}

}  // namespace

Scheduler::Scheduler(const LintRequest& request, Toolchain& toolchain)
    : options(request.analysis),
      toolchain(toolchain),
      cache(cacheFor(request)),
      pool(request.jobs, request.limits),
      progress(request.showProgress) {}

std::vector<UnitOutcome> Scheduler::lint(const std::vector<Unit>& units) {
  std::vector<UnitOutcome> outcomes(units.size());
  progress.expect(units.size());
  for (auto [unit, outcome] : llvm::zip(units, outcomes)) {
    Prelude& prelude = preludes[unit.dialect];
    // Making the unit has already run the driver on its dialect.
    prelude.frontend = &llvm::cantFail(toolchain.frontendFor(unit.dialect));
    prelude.waiting.push_back({&unit, &outcome});
  }
  for (auto& [dialect, prelude] : preludes) advance(prelude);
  pool.run();
  return outcomes;
}

void Scheduler::advance(Prelude& prelude) {
  const std::size_t next = prelude.layers.size();
  const auto needsNext = [&](Task task) { return task.unit->preludeLayer >= next; };
  // Precompiling costs more than parsing, so it pays only for what is used again.
  const bool goesOn = usable(prelude.layers).size() == next &&
                      llvm::count_if(prelude.waiting, needsNext) > (cache.isOn() ? 0 : 1);
  for (const Task task : std::exchange(prelude.waiting, {})) {
    if (goesOn && needsNext(task)) {
      prelude.waiting.push_back(task);
    } else {
      start(prelude, task);
    }
  }
  if (!goesOn) return;

  const std::string recipe =
      archive::bytesOf(prelude.frontend->arguments, prelude.recipes, preludeText(next));
  if (std::optional<Product> layer = cache.load(recipe)) {
    return addLayer(prelude, recipe, std::move(*layer));
  }
  pool.addFirst({[&prelude] { return precompileLayer(*prelude.frontend, usable(prelude.layers)); },
                 [this, &prelude, recipe](llvm::Expected<std::string> bytes) {
                   auto layer = llvm::expectedToOptional(unpack(std::move(bytes)));
                   if (layer) cache.store(recipe, *layer);
                   // Without the layer its headers are read as text, where any fault shows.
                   addLayer(prelude, recipe, layer ? std::move(*layer) : Product());
                 }});
}

void Scheduler::addLayer(Prelude& prelude, const std::string& recipe, Product layer) {
  prelude.recipes.push_back(archive::bytesOf(llvm::xxh3_64bits(recipe), layer.inputDigest()));
  prelude.layers.push_back(std::move(layer));
  advance(prelude);
}

void Scheduler::start(const Prelude& prelude, Task task) {
  const std::size_t top =
      std::min<std::size_t>(task.unit->preludeLayer + 1, prelude.recipes.size());
  const std::string recipe = archive::bytesOf(
      prelude.frontend->arguments, top == 0 ? "" : prelude.recipes[top - 1], *task.unit, options);
  if (const std::optional<Product> product = cache.load(recipe)) return complete(task, *product);
  pool.add({[this, &prelude, task] {
              return lintUnit(*task.unit, *prelude.frontend, usable(prelude.layers), options);
            },
            [this, task, recipe](llvm::Expected<std::string> bytes) {
              llvm::Expected<Product> product = unpack(std::move(bytes));
              if (product) {
                cache.store(recipe, *product);
                return complete(task, *product);
              }
              *task.outcome = failedOutcome(task.unit->path, llvm::toString(product.takeError()));
              progress.advance();
            }});
}

void Scheduler::complete(Task task, const Product& product) {
  llvm::StringRef bytes = product.data();
  archive::read(bytes, *task.outcome);
  progress.advance();
}

}  // namespace crl
