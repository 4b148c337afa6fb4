#include "analysis/ordering/waits.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include "model/arithmetic.h"
#include "model/polynomial.h"

namespace crl {
namespace {

/// A later wait on a word usually implies an earlier one, and each costs a part of every query.
constexpr int kLatestWaitsOfWord = 2;

bool mentions(Term term, const Access& read) {
  return hasPart(term, kAtomicResult, [&](Term t) { return t->symbol == read.result->symbol; });
}

bool isTested(Term term, const Access& read) {
  return llvm::any_of(testedResults(term),
                      [&](Term t) { return t->symbol == read.result->symbol; });
}

bool mayPrecede(const Event& a, const Event& b) {
  return a.position < b.position || commonDepth(a, b) > 0;
}

/// Whether `term` holds a value that other threads hand over, by a vote or in shared memory.
bool holdsRelayedValue(Term term, const KernelModel& model) {
  return hasPart(term, kWritten, [&](Term part) {
    return (part.is(Role::Operation) && (part->symbol->traits & kWritten) != 0) ||
           (part.is(Role::Memory) && model.objects[part->symbol->index].space == Space::Shared);
  });
}

}  // namespace

Terms testedResults(Term term) {
  Terms results;
  walk(term, [&](Term part) {
    if (part.is(Role::AtomicResult)) results.push_back(part);
    return part.has(kAtomicResult) && !part.is(Op::Apply) && !part.is(Op::Least);
  });
  return results;
}

Waits::Waits(const Timeline& timeline, Words& words) : timeline_(timeline), words_(words) {
  for (const Sync& sync : timeline.model.syncs) {
    if (sync.kind != SyncKind::Spin) continue;
    for (const Term result : testedResults(sync.condition)) {
      if (const auto read = words.originOf(result))
        spins_.push_back({&sync, &read->access(), result});
    }
  }
}

/// The run of `spin` that polls the address of `signal`, by the choice of its thread or of the
/// iteration of a loop that has ended by `moment`.
std::optional<Moment> Waits::aimedAt(const Spin& spin, Moment run, const Moment& moment,
                                     const Moment& signal) const {
  const KernelModel& model = timeline_.model;
  const Term address = spin.read->offset;
  const auto solveFor = [&](Term variable, Term& value) {
    const Term solution = timeline_.solveFor(variable, run, address, signal);
    if (solution.exists()) value = solution;
    return solution.exists();
  };
  for (std::size_t level = commonDepth(*spin.end, *moment.event); level < run.counters.size();
       ++level) {
    const Term counter = model.loops[spin.end->loops[level]].counter;
    const Term id = model.threadIdx[0];
    // In `for (i = threadIdx.x; ...; i += blockDim.x)` the two make up one index.
    const auto [stride, rest] = splitBy(address, counter);
    const std::int64_t unit = id.is(Op::Constant) ? 0 : Polynomial(rest).coefficientOf(id);
    if (unit > 0 && stride == model.blockDim[0] * unit) {
      const Term index = div(
          timeline_.at(signal, signal.access().offset) - timeline_.at(run, rest - id * unit), unit);
      run.counters[level] = div(index, model.blockDim[0]);
      run.thread[0] = mod(index, model.blockDim[0]);
      return run;
    }
    if (solveFor(counter, run.counters[level])) return run;
  }
  if (solveFor(model.threadIdx[0], run.thread[0])) return run;
  return std::nullopt;
}

Term Waits::endedBefore(const Moment& moment, llvm::ArrayRef<Moment> signals) const {
  Terms known;
  llvm::DenseMap<std::pair<int, Term>, int> taken;
  const auto add = [&](const Spin& spin) {
    Moments runs = timeline_.withLeaders(timeline_.preceding(*spin.end, moment));
    if (runs.empty() || timeline_.happens(runs.back(), moment).isFalse()) {
      if (runs.size() < 2 || timeline_.happens(runs.front(), moment).isFalse()) return;
    }
    if (++taken[{spin.read->object, spin.read->offset}] > kLatestWaitsOfWord) return;
    for (const Moment& signal : signals) {
      if (signal.access().object != spin.read->object) continue;
      if (auto aimed = aimedAt(spin, runs.back(), moment, signal))
        runs.push_back(std::move(*aimed));
    }
    for (const Moment& run : runs) {
      const Term isPassed = timeline_.happens(run, moment) && timeline_.precedes(run, moment);
      if (!isPassed.isFalse())
        known.push_back(implies(isPassed, timeline_.at(run, spin.end->condition)));
    }
  };
  // From the nearest backwards, and then around the loops.
  for (const bool isBefore : {true, false}) {
    for (const Spin& spin : llvm::reverse(spins_)) {
      if ((spin.end->position < moment.position) == isBefore) add(spin);
    }
  }
  return allOf(timeline_.pool, known);
}

bool Waits::mayHide(const Access& read, const Moment& moment,
                    llvm::ArrayRef<Moment> signals) const {
  const KernelModel& model = timeline_.model;
  const Event& event = *moment.event;
  Term tests = event.guard;
  for (const Sync& sync : model.syncs) {
    if (sync.kind == SyncKind::Spin && mayPrecede(sync, event) && mayPrecede(read, sync))
      tests = tests && sync.condition;
  }
  if (!isTested(tests, read)) {
    const bool isPartOfWait = llvm::any_of(spins_, [&](const Spin& spin) {
      return spin.read->object == read.object && mayPrecede(*spin.end, event);
    });
    return mentions(tests, read) || (!isPartOfWait && holdsRelayedValue(tests, model));
  }
  return llvm::any_of(spins_, [&](const Spin& spin) {
    if (spin.read != &read) return false;
    const Moments runs = timeline_.withLeaders(timeline_.preceding(*spin.end, moment));
    if (runs.empty()) return false;
    const bool othersMayWait = llvm::any_of(model.syncs, [&](const Sync& sync) {
      return sync.kind == SyncKind::Barrier && mayPrecede(*spin.end, sync) &&
             mayPrecede(sync, event);
    });
    const auto isOfEndedLoop = [&](int loop) {
      return !llvm::is_contained(event.loops, loop) &&
             (contains(read.offset, model.loops[loop].counter) ||
              !timeline_.tripsOf(loop).exists());
    };
    if ((othersMayWait && read.offset.has(kThread)) ||
        llvm::any_of(spin.end->loops, isOfEndedLoop)) {
      return llvm::any_of(signals, [&](const Moment& signal) {
        return signal.access().object == read.object && !aimedAt(spin, runs.back(), moment, signal);
      });
    }
    const auto picksThread = [](Term test) { return test.has(kThread) && !test.has(kData); };
    return othersMayWait &&
           llvm::any_of(conjunctsOf(timeline_.happens(runs.back(), moment)), [&](Term test) {
             return picksThread(test) && runs.back().thread == moment.thread;
           });
  });
}

std::vector<const Access*> Waits::readsBefore(const Event& event) const {
  std::vector<const Access*> reads;
  for (const Spin& spin : spins_) {
    if (mayPrecede(*spin.end, event)) reads.push_back(spin.read);
  }
  for (const Term result : collect(event.guard, Role::AtomicResult)) {
    if (const auto read = words_.originOf(result)) reads.push_back(&read->access());
  }
  return reads;
}

bool Waits::hasUntiedTest(const Access& read, Term count) const {
  const KernelModel& model = timeline_.model;
  llvm::DenseSet<Term> tied;
  tied.insert_range(symbolsOf(count));
  for (const Term fact : model.facts) {
    if (fact.is(Op::IsZero)) tied.insert_range(symbolsOf(fact));
  }
  const auto isUntied = [&](Term input) {
    if (input->symbol == read.result->symbol) return false;
    return input.has(kData) ||
           (input.is(Role::Parameter) && !count.is(Op::Constant) && !tied.contains(input));
  };
  bool found = false;
  llvm::DenseSet<Term> seen;
  const auto visit = [&](Term part) {
    if (!part.has(kAtomicResult) || !seen.insert(part).second) return false;
    if (part.is(Op::And) || part.is(Op::Or)) return true;
    found |= isTested(part, read) && llvm::any_of(outerSymbolsOf(part), [&](Term input) {
               return !input.is(Role::Bound) && isUntied(input);
             });
    return false;
  };
  for (const Spin& spin : spins_) walk(spin.end->condition, visit);
  for (const Access& access : model.accesses) walk(access.guard, visit);
  return found;
}

}  // namespace crl
