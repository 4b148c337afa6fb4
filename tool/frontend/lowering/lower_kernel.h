#pragma once

#include "frontend/lowering/host_launches.h"
#include "frontend/lowering/launch_import.h"
#include "model/finding.h"
#include "model/limits.h"

namespace crl {

/// Builds the model of one instance of a kernel under one launch, or under none.
class KernelLowering {
 public:
  KernelLowering(const ParsedUnit& unit, const clang::FunctionDecl& instance,
                 const HostLaunches& host, const Launch* launch, const StatedShape& stated,
                 const StatedKernel& facts = {});

  /// Equal for launches of one instance that lead to the same model.
  const std::string& signature() const { return inputs_.signature; }
  bool departsFromStatedShape() const { return inputs_.departsFromStatedShape; }
  const KernelInputs& inputs() const { return inputs_; }
  /// The statements of the project file that do not fit the kernel.
  const std::vector<Note>& faultyFacts() const { return faultyFacts_; }
  /// Until `lower`, it has only the launch, with all of its facts.
  const KernelModel& model() const { return model_; }
  /// Runs the kernel. Only the accesses of objects that it writes are kept.
  KernelModel& lower(LoopForecasts* forecasts = nullptr);
  bool wasTooLarge() const { return thread_.run.isExhausted(); }
  /// What the launch has cost so far, as `limits::kWorkPerKernel` counts it.
  std::size_t work() const {
    return model_.pool->work() + model_.pool->visits() +
           limits::kWorkPerStep * thread_.run.stepsRun;
  }
  const clang::Stmt& statementAt(int site) const { return *thread_.sites.statementAt(site); }
  const Sites& sites() const { return thread_.sites; }

 private:
  const clang::FunctionDecl& instance_;
  KernelModel model_;
  SymbolicThread thread_;
  KernelInputs inputs_;
  std::vector<Note> faultyFacts_;
};

}  // namespace crl
