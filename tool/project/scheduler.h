#pragma once

#include <map>
#include <vector>

#include "model/analysis_options.h"
#include "project/setup/request.h"
#include "project/setup/toolchain.h"
#include "project/workers/cache.h"
#include "project/workers/progress_bar.h"
#include "project/workers/unit_outcome.h"
#include "project/workers/worker_pool.h"

namespace crl {

/// Gets the outcome of each unit, from the cache or from a worker. A unit starts as soon as its
/// prelude, and the includes that it shares with other units, are precompiled.
class Scheduler {
 public:
  Scheduler(const LintRequest& request, const AnalysisOptions& options, Toolchain& toolchain);
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  ~Scheduler() { cache_.prune(); }

  /// In the order of the units. There is a linkage for each, or for none.
  std::vector<UnitOutcome> lint(const std::vector<Unit>& units,
                                llvm::ArrayRef<Linkage> linkages = {});

 private:
  struct Task {
    const Unit* unit = nullptr;
    UnitOutcome* outcome = nullptr;
    const Linkage* linkage = nullptr;
    std::string recipe;
  };
  /// The prelude of one dialect, as far as it is precompiled.
  struct Prelude {
    const Frontend* frontend = nullptr;
    std::vector<WorkerResult> layers;
    std::vector<std::string> recipes;  ///< Each names a layer, with the content of all its files.
    std::vector<Task> waiting;
  };
  using Shared = std::shared_ptr<const WorkerResult>;

  static std::string recipeOf(const Prelude& prelude, unsigned layers);
  void advance(Prelude& prelude);
  void sharePrefixes(const Prelude& prelude, const std::vector<Task>& tasks);
  void start(const Prelude& prelude, const Task& task, const Shared& prefix);
  /// Takes it from the cache, or has it made first. After a failure the product has no data.
  void precompile(const std::string& recipe, std::function<std::string()> make,
                  const std::function<void(WorkerResult)>& use);
  std::optional<std::string> kernelResultsBeforeEdit(const Task& task);
  void complete(const Task& task, const WorkerResult& result);

  const AnalysisOptions& options_;
  Toolchain& toolchain_;
  Cache cache_;
  WorkerPool pool_;
  ProgressBar progress_;
  std::map<Dialect, Prelude> preludes_;
};

}  // namespace crl
