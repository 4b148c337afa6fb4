#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/Hashing.h>

#include "model/kernel_model.h"
#include "symbolic/locals.h"

namespace crl {

/// Names a step of the program, and is the same each time that a loop's body is run again.
using StepKey = std::uint64_t;

/// Threads that are sure to get the same result from an operation.
struct Group {
  Scope scope = Scope::Thread;
  std::int64_t size = kWarpSize;  ///< For `Scope::Warp`: this many threads in a row.

  static Group warp(std::int64_t size = kWarpSize) { return {Scope::Warp, size}; }
};

/// A run of one symbolic thread along all paths at once: where it is, and what it has done.
class Run {
 public:
  struct State {
    Term path;
    Contents contents;
  };

  /// A path that has left for a later point of the program.
  struct Jump {
    const void* target;
    State state;
    Value value;
  };

  /// How things stood when a loop, a switch or a call was entered.
  struct Region {
    Term entry;
    std::size_t firstJump;
    unsigned endedPaths;
  };
  struct ActiveLoop {
    int id;  ///< In the model; not valid while rehearsing.
    Term counter;
    StepKey key;
  };

  Run(KernelModel& model, bool onHost);

  bool isDead() const { return path.isFalse(); }
  State state() const { return {path, locals.contents}; }
  void restore(State state);

  /// Runs each side under its condition, and joins them.
  void branch(Term condition, llvm::function_ref<void()> then,
              llvm::function_ref<void()> otherwise);
  /// Sends the paths on which `condition` holds to `target`.
  void jump(const void* target, Term condition, Value value = {});
  /// Joins the jumps to `target` from number `first` on, and returns the value that they carry.
  Value land(const void* target, std::size_t first = 0);
  Region enter() const { return {path, jumps.size(), endedPaths_}; }
  /// Like `land`, at the end of a region.
  Value leave(const void* target, const Region& region);
  /// Ends the paths on which `condition` fails, as an assertion does.
  void require(Term condition);
  /// The target of the jumps that return from the kernel.
  const void* kernelEnd() const { return this; }
  /// Records that threads for which `condition` holds are gone for later barriers.
  void noteExit(Term condition, bool isTrap = false);

  StepKey keyOf(const void* step, unsigned ordinal = 0) const {
    return llvm::hash_combine(context, step, ordinal);
  }
  /// The one symbol of this step.
  const Symbol* symbolAt(StepKey key, Symbol symbol);
  /// What tells apart two groups, and two iterations.
  Terms instanceOf(Group group) const;
  /// A value of which we know only that one group agrees on it.
  Term groupValue(StepKey key, Group group, std::uint16_t traits, Interval range = {});
  Term unknown(StepKey key, std::string reason, Interval range = {});
  /// A condition that can neither be relied on nor ruled out.
  Term perhaps(StepKey key, std::string reason) {
    return truth(unknown(key, std::move(reason), {0, 1}));
  }

  Event event(int site, Term condition);
  /// Takes the next place in program order.
  int nextPosition() { return position_++; }
  /// Records a synchronisation here. Its guard, if set, narrows the path.
  void synchronise(Sync sync);
  void noteGap(std::string gap, bool voidsVerdicts = false);
  bool isExhausted() const;
  /// Counts one step, and says whether the budget allows it.
  bool step();

  KernelModel& model;
  TermPool& pool;
  const bool onHost;
  Term path;
  Locals locals;
  std::vector<Jump> jumps;
  std::vector<ActiveLoop> loops;
  StepKey context = 0;      ///< The calls and unrolled iterations that lead here.
  bool rehearsing = false;  ///< A loop's body runs only to learn what it changes.
  bool wantsUnrolling = false;
  int lastBarrier = -1;  ///< Its position.
  std::size_t stepsLeft;
  std::size_t stepsRun = 0;
  /// By the symbol of a value that lanes supply to each other, what they passed for it.
  llvm::DenseMap<const Symbol*, Term> shuffled;

 private:
  void join(State other, Value* value, const Value& otherValue);

  llvm::DenseMap<StepKey, const Symbol*> symbols_;
  int position_ = 0;
  unsigned endedPaths_ = 0;
  std::size_t oldestLanded_ = SIZE_MAX;  ///< Of the jumps, within the present branch.
};

}  // namespace crl
