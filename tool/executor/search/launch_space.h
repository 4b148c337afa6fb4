#pragma once

#include <llvm/ADT/StringMap.h>

#include "executor/emit/device_code.h"
#include "executor/emit/layouts.h"
#include "executor/gpu/limits.h"
#include "frontend/lowering/launch_facts.h"
#include "model/kernel_model.h"
#include "solver/valuation.h"

namespace crl::executor {

/// A launch as the host shows it, before any assumption narrows it. Its terms are the model's.
struct ShownLaunch {
  llvm::ArrayRef<Value> arguments;
  std::vector<NamedTerm> named;  ///< In the order of the model's `arguments`.
  Axes blockDim;
  Axes gridDim;
  Terms facts;
  llvm::ArrayRef<Definition> definitions;
  std::optional<Dim3> cluster;
};

/// A number that the facts leave open.
struct Input {
  enum Kind : std::uint8_t { kSize, kBlockExtent, kGridExtent, kLargeConstant };
  Kind kind = kSize;
  Taint bits = 0;          ///< Of the arguments and extents that depend on it.
  std::int64_t usual = 0;  ///< For an extent or a constant.
  Taint ownBit = 0;        ///< If it is an argument or an extent itself.
  bool isFlag = false;
};

/// What the search would like a launch to be. The facts have the last word.
struct LaunchChoice {
  std::vector<std::int64_t> inputs;
  MemoryFill contents;
  Dim3 cluster{1, 1, 1};
  std::int64_t clusters = 0;    ///< How many to run.
  bool needsNeighbours = true;  ///< Or else the last comes right after the first.
  std::uint64_t blockSeed = 0;  ///< Unless it is 0, some of those are chosen at random.
  std::optional<std::size_t> nullPointer;
  bool isReversed = false;
  bool isImpatient = false;
  bool isRagged = false;  ///< Its sizes are no multiples of usual tiles, or its block is large.
  Taint widened = 0;      ///< The strides that are so large that no rows overlap.
};

struct Sample {
  LaunchPlan plan;
  std::vector<NamedValue> arguments;
  std::vector<std::int64_t> inputs;  ///< What has become of those that were wished for.
  bool meetsAllFacts = true;         ///< A race in any other is no finding.
  bool hasAllBlocks = false;
};

/// The concrete launches that the facts and assumptions allow.
class LaunchSpace {
 public:
  LaunchSpace(const ShownLaunch& shown, const KernelModel& model, const clang::FunctionDecl& kernel,
              const DeviceCode& code, Layouts& layouts);

  llvm::ArrayRef<Input> inputs() const { return inputs_; }
  std::size_t openPointers() const { return openPointers_; }
  /// Whether every sample is sure to be a launch that the program can make.
  bool isExact() const { return isExact_; }
  std::optional<Dim3> cluster() const { return cluster_; }
  Taint gridBits() const { return gridTaints_[0] | gridTaints_[1] | gridTaints_[2]; }
  Taint blockBits() const { return blockTaints_[0] | blockTaints_[1] | blockTaints_[2]; }
  /// Those of the arguments that the facts fix, but that a run may have to scale down to end.
  Taint constantBits() const { return constantBits_; }
  /// Those of the pointers that the host has moved by amounts that were not followed.
  Taint movedBits() const { return movedBits_; }
  std::optional<Sample> sample(const LaunchChoice& choice) const;
  /// What the samples have cost that were sought in vain.
  std::int64_t work() const { return failures_ * limits::kWorkPerFailedSample; }

 private:
  /// One scalar of an argument.
  struct Scalar {
    std::size_t argument;
    const TypeLayout::Field* field;
    std::string name;
    Term term;  ///< Null where it is invented.
    Taint taint = 0;
    Address buffer = 0;
    std::optional<std::size_t> constant;    ///< Its input, if it is a large one.
    std::optional<std::uint64_t> realBits;  ///< Of a floating-point constant.
  };
  struct Use {
    std::size_t input;
    std::int64_t unit;
  };
  struct Premises {
    Term condition;
    int failures = 0;
    bool wasMet = false;
  };

  Terms definitionsNearKernel() const;
  void addVariables(const DeviceCode& code, Layouts& layouts);
  void addScalar(Scalar scalar, const Value& value);
  Address addBuffer(std::string name, const TypeLayout* element);
  Address addressOf(Term symbol, const TypeLayout* element);
  Taint addOpenNumber(Term term, Input::Kind kind, std::int64_t usual);
  void addInputs(Term term, Taint bit, llvm::DenseSet<Term>& seen);
  std::size_t inputFor(Term symbol);
  std::optional<Valuation> solve(Premises& premises, const LaunchChoice& choice) const;

  const ShownLaunch& shown_;
  const KernelModel& model_;
  llvm::DenseMap<Term, Term> narrowed_;
  llvm::DenseMap<Term, Term> formulas_;
  /// What a sample has to meet, each in case the one before is too hard. The first has all facts.
  mutable std::vector<Premises> premises_;
  std::vector<Input> inputs_;
  llvm::StringMap<std::size_t> inputsByName_;
  llvm::DenseMap<Term, Use> uses_;
  llvm::DenseMap<Term, Address> addresses_;
  llvm::DenseMap<Term, Taint> taints_;
  std::vector<Scalar> scalars_;
  std::vector<Buffer> buffers_;
  std::size_t variables_ = 0;
  std::size_t openPointers_ = 0;
  std::array<Taint, 3> blockTaints_{};
  std::array<Taint, 3> gridTaints_{};
  std::optional<Dim3> cluster_;
  unsigned bitsUsed_ = 0;
  Taint constantBits_ = 0;
  Taint movedBits_ = 0;
  bool isExact_ = false;
  mutable int failures_ = 0;
};

}  // namespace crl::executor
