#pragma once

#include <map>
#include <vector>

#include "project/cache.h"
#include "project/lint_project.h"
#include "project/progress_bar.h"
#include "project/toolchain.h"
#include "project/unit_outcome.h"
#include "project/worker_pool.h"

namespace crl {

/// Gets the outcome of each unit, from the cache or from a worker. A unit starts as soon as the
/// layers of its prelude are there.
class Scheduler {
 public:
  Scheduler(const LintRequest& request, Toolchain& toolchain);
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  ~Scheduler() { cache.prune(); }

  /// In the order of the units.
  std::vector<UnitOutcome> lint(const std::vector<Unit>& units);

 private:
  struct Task {
    const Unit* unit;
    UnitOutcome* outcome;
  };
  /// The prelude of one dialect, as far as it is precompiled.
  struct Prelude {
    const Frontend* frontend = nullptr;
    std::vector<Product> layers;
    std::vector<std::string> recipes;  ///< Each names a layer, with the content of all its files.
    std::vector<Task> waiting;
  };

  void advance(Prelude& prelude);
  void addLayer(Prelude& prelude, const std::string& recipe, Product layer);
  void start(const Prelude& prelude, Task task);
  void complete(Task task, const Product& product);

  const AnalysisOptions& options;
  Toolchain& toolchain;
  Cache cache;
  WorkerPool pool;
  ProgressBar progress;
  std::map<Dialect, Prelude> preludes;
};

}  // namespace crl
