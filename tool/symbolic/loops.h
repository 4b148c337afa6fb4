#pragma once

#include <map>

#include "model/rewrite.h"
#include "symbolic/induction.h"
#include "symbolic/loop_forecast.h"

namespace crl {

struct LoopCode {
  const void* statement;            ///< Also the target of the jumps that break out.
  llvm::function_ref<Term()> test;  ///< Runs at the top of each iteration.
  llvm::function_ref<void()> body;  ///< The rest of an iteration.
  llvm::function_ref<void()> step;  ///< The end of `body` in a `for` loop, if it has one.
  std::uint64_t place = 0;          ///< The same in all instances of a template, unless it is 0.
};

/// Runs a loop's body once, for an arbitrary iteration. A rehearsal first finds what the body
/// changes, and how. Only short loops that gain from it are unrolled.
class Loops {
 public:
  Loops(Run& run, Memory& memory) : run_(run), memory_(memory) {}

  void execute(const LoopCode& code);

  LoopForecasts* forecasts = nullptr;  ///< Shared by the launches of one kernel.

 private:
  /// What earlier runs of a loop have shown.
  struct Notes {
    ChangedBytes changed;
    std::int64_t unrollUpTo = 0;
  };

  struct Slot {
    int object;
    Interval bytes;
  };

  /// One run of the body, with the jumps that left it.
  struct Iteration {
    Term counter;
    Term test;
    Term entry;  ///< The path on which it started.
    std::vector<Run::Jump> exits;
    Contents end;
    bool reachesEnd = false;
  };

  struct Rehearsal;
  using Rehearsals = std::map<StepKey, Rehearsal>;
  struct Rehearsal {
    Iteration iteration;
    std::vector<Slot> slots;
    std::vector<Carried> parts;
    bool wantsUnrolling = false;
    std::shared_ptr<Rehearsals> nested = std::make_shared<Rehearsals>();  ///< Of the loops inside.
  };

  /// Learns from the test and the step alone what would else take a rehearsal of the body.
  void previewStep(const LoopCode& code, Notes& notes);
  bool unroll(const LoopCode& code, std::int64_t most);
  void summarise(const LoopCode& code, bool mayUnroll);
  Iteration iterate(const LoopCode& code, int id, Term counter, Term reached, bool testSuffices);
  Rehearsal rehearse(const LoopCode& code);
  /// Adds to `notes` what the loop is likely to change, and returns what was new.
  ChangedBytes applyForecast(const LoopCode& code, Notes& notes);
  /// The rehearsal that this loop had during that of the loop around it, if it still holds.
  std::optional<Rehearsal> recall(const LoopCode& code);
  void plantPlaceholders(const Notes& notes, Rehearsal& rehearsal);
  bool noteChanges(Notes& notes, const Contents& start, const Contents& end);
  Iteration perform(const LoopCode& code, const Rehearsal& rehearsal, Substitution& closed);
  void finish(Iteration iteration, Substitution* closed);

  Run& run_;
  Memory& memory_;
  std::map<const void*, Notes> notes_;
  Rehearsals outermost_;
  Rehearsals* nested_ = &outermost_;
  /// Turns the terms of the enclosing rehearsals into real ones.
  llvm::function_ref<Term(Term)> inThisRun_;
  std::int64_t copies_ = 1;  ///< How often the enclosing loops repeat the code that runs.
};

}  // namespace crl
