#include "frontend/thread/buffer_states.h"

#include <llvm/ADT/STLExtras.h>

#include "model/arithmetic.h"
#include "model/rewrite.h"

namespace crl {
namespace {

constexpr std::int64_t kStateSize = 8;
/// The keys of two states that belong to no step.
constexpr StepKey kUntouched = 2;
constexpr StepKey kForgotten = 4;
/// A longer history of choices is as good as unknown.
constexpr unsigned kLargestState = 200;

/// The states that `state` may be on `path`.
void addCases(Term state, Term path, Terms& cases) {
  if (path.isFalse()) return;
  if (!state.is(Op::Ite)) return cases.push_back(state);
  addCases(state[1], path && state[0], cases);
  addCases(state[2], path && !state[0], cases);
}

}  // namespace

Term BufferStates::stateAt(StepKey key, State state) {
  // As data, a state gives no loop a reason to be unrolled.
  const Term term = run_.pool.apply(
      run_.symbolAt(key, {.role = Role::Operation, .name = "a buffer's state", .traits = kData}));
  states_[term] = std::move(state);
  return term;
}

Term BufferStates::leftoverOf(const void* kernel, const void* name, Term offset) {
  return stateAt(llvm::hash_combine(kernel, name, offset.node()), {Start::Leftover});
}

Term BufferStates::read(Term base) {
  const auto found = variables_.find(base);
  if (found == variables_.end()) return stateAt(kUntouched, {});
  return run_.locals.read(found->second, run_.pool.constant(0), kStateSize, {})[0].term;
}

void BufferStates::write(Term base, Term state) {
  const auto [entry, isNew] = variables_.try_emplace(base);
  if (isNew) {
    const Value untouched = scalarValue(stateAt(kUntouched, {}), kStateSize);
    entry->second = memory_.declareConstant(untouched, kStateSize)->symbol->index;
  }
  run_.locals.write(entry->second, run_.pool.constant(0), kStateSize, {},
                    scalarValue(state, kStateSize));
}

void BufferStates::noteFill(StepKey key, Term pointer, const Value& contents) {
  const auto targets = targetsOf(pointer);
  if (targets.size() != 1 || !targets[0].base.exists()) return forget(pointer);
  const auto [condition, base, offset] = targets[0];
  State state{Start::Filled};
  if (!contents.empty() && offset.is(Op::Constant) && offset->value >= 0) {
    state = {Start::Given, states_.lookup(read(base)).contents};
    overwrite(state.contents, offset->value, contents.back().end(), contents);
  } else if (!contents.empty() &&
             llvm::all_of(contents, [](const Cell& c) { return c.term.equals(0); })) {
    return forget(pointer);
  }
  write(base, stateAt(key, std::move(state)));
}

void BufferStates::forget(Term pointer) {
  for (const Target& target : targetsOf(pointer)) {
    if (target.base.exists()) write(target.base, stateAt(kForgotten, {}));
  }
}

void BufferStates::forgetIfFollowed(Term pointer) {
  for (const Target& target : targetsOf(pointer)) {
    if (target.base.exists() && variables_.contains(target.base)) forget(target.base);
  }
}

void BufferStates::forgetLeftovers() {
  for (const Term base : llvm::make_first_range(variables_)) {
    if (run_.locals.isUntouched(variables_[base])) continue;
    const Term state = read(base);
    const auto isLeftover = [&](Term t) { return states_.lookup(t).start == Start::Leftover; };
    if (state->size > kLargestState || llvm::any_of(outerSymbolsOf(state), isLeftover))
      forget(base);
  }
}

void BufferStates::noteLaunch(const void* kernel, const void* name, Term pointer) {
  const auto targets = targetsOf(pointer);
  // The next round of a loop may pass another buffer, or another part of it.
  if (targets.size() != 1 || !targets[0].base.exists() || targets[0].offset.has(kVarying))
    return forget(pointer);
  write(targets[0].base, leftoverOf(kernel, name, targets[0].offset));
}

std::optional<BufferStart> BufferStates::startFor(const void* kernel, const void* name,
                                                  Term pointer) {
  const auto targets = targetsOf(pointer);
  if (targets.size() != 1 || !targets[0].base.exists()) return std::nullopt;
  BufferStart result{targets[0].base};
  const Term state = read(result.base);
  result.isTouched = state != stateAt(kUntouched, {});
  Terms cases;
  if (state->size <= kLargestState) addCases(state, run_.path, cases);
  if (cases.empty()) return result;
  const State first = states_.lookup(cases[0]);
  const auto isAsFirst = [&](Term t) { return states_.lookup(t).contents == first.contents; };
  const auto isFilled = [&](Term t) {
    const State other = states_.lookup(t);
    return other.start == Start::Filled ||
           llvm::any_of(other.contents, [](const Cell& c) { return !c.term.equals(0); });
  };
  if (llvm::is_contained(cases, leftoverOf(kernel, name, targets[0].offset))) {
    result.start = Start::Leftover;
  } else if (first.start == Start::Given && llvm::all_of(cases, isAsFirst)) {
    result.start = Start::Given;
    result.contents = first.contents;
  } else if (llvm::any_of(cases, isFilled)) {
    result.start = Start::Filled;
  }
  return result;
}

}  // namespace crl
