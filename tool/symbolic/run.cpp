#include "symbolic/run.h"

#include <llvm/ADT/STLExtras.h>

#include "model/arithmetic.h"
#include "model/limits.h"

namespace crl {

Run::Run(KernelModel& model, bool onHost)
    : model(model),
      pool(*model.pool),
      onHost(onHost),
      path(pool.boolean(true)),
      locals(pool, path),
      stepsLeft(limits::kSteps) {}

void Run::restore(State state) {
  path = state.path;
  locals.contents = std::move(state.contents);
}

void Run::join(State other, Value* value, const Value& otherValue) {
  if (other.path.isFalse()) return;
  if (isDead()) {
    if (value != nullptr) *value = otherValue;
    restore(std::move(other));
    return;
  }
  // The paths exclude each other, so either one's own part tells them apart.
  const Term theirs = beyond(other.path, path);
  const Term ours = beyond(path, other.path);
  const Term isTheirs =
      !ours.isTrue() && (theirs.isTrue() || ours->size < theirs->size) ? !ours : theirs;
  locals.contents = locals.merge(isTheirs, other.contents, std::move(locals.contents));
  if (value != nullptr) *value = choose(isTheirs, otherValue, *value);
  path = theirs == !ours ? beyond(path, ours) : path || other.path;
}

void Run::branch(Term condition, llvm::function_ref<void()> then,
                 llvm::function_ref<void()> otherwise) {
  if (condition.is(Op::Constant)) return condition.isFalse() ? otherwise() : then();
  State before = state();
  const std::size_t pending = jumps.size();
  const std::size_t landedBefore = std::exchange(oldestLanded_, SIZE_MAX);
  const Term entry = path;
  const Term thenEntry = path = entry && condition;
  if (!isDead()) then();
  State afterThen = state();
  restore(std::move(before));
  const Term elseEntry = path = entry && !condition;
  if (!isDead()) otherwise();
  // A jump from outside has brought paths in for which the condition says nothing.
  const bool wasEntered = oldestLanded_ < pending;
  oldestLanded_ = std::min(oldestLanded_, landedBefore);
  if (afterThen.path.isFalse() || isDead() || wasEntered)
    return join(std::move(afterThen), nullptr, {});
  locals.contents = locals.merge(condition, afterThen.contents, std::move(locals.contents));
  path = entry && implies(condition, beyond(afterThen.path, thenEntry)) &&
         (condition || beyond(path, elseEntry));
}

void Run::jump(const void* target, Term condition, Value value) {
  const Term leaving = path && condition;
  if (!leaving.isFalse()) jumps.push_back({target, {leaving, locals.contents}, std::move(value)});
  path = path && !condition;
}

Value Run::land(const void* target, std::size_t first) {
  Value value;
  for (std::size_t i = jumps.size(); i-- > first;) {
    if (jumps[i].target != target) continue;
    oldestLanded_ = std::min(oldestLanded_, i);
    join(std::move(jumps[i].state), &value, jumps[i].value);
    jumps.erase(jumps.begin() + static_cast<std::ptrdiff_t>(i));
  }
  return value;
}

Value Run::leave(const void* target, const Region& region) {
  Value value = land(target, region.firstJump);
  if (jumps.size() <= region.firstJump && endedPaths_ == region.endedPaths && !isDead())
    path = region.entry;
  return value;
}

void Run::require(Term condition) {
  const Term failing = path && !condition;
  if (failing.isFalse()) return;
  ++endedPaths_;
  const bool isFact =
      !onHost && !failing.has(kVarying | kApproximate | kWritten) && !failing.isTrue();
  if (isFact) {
    if (!rehearsing) model.facts.push_back(!failing);
    if (!condition.isFalse()) return;
  } else {
    noteExit(!condition, /*isTrap=*/true);
  }
  path = path && condition;
}

void Run::noteExit(Term condition, bool isTrap) {
  Sync exit;
  exit.kind = SyncKind::Exit;
  exit.guard = condition;
  exit.isTrap = isTrap;
  synchronise(exit);
}

const Symbol* Run::symbolAt(StepKey key, Symbol symbol) {
  const Symbol*& known = symbols_[key >> 1U];  // The map reserves the largest keys.
  if (known == nullptr) known = pool.declare(std::move(symbol));
  return known;
}

Terms Run::instanceOf(Group group) const {
  Terms parts;
  if (!onHost) {
    if (group.scope == Scope::Thread) llvm::append_range(parts, model.threadIdx);
    if (group.scope == Scope::Warp) parts.push_back(div(model.linearThread(), group.size));
    if (group.scope <= Scope::Block) llvm::append_range(parts, model.blockIdx);
  }
  for (const ActiveLoop& loop : loops) parts.push_back(loop.counter);
  return parts;
}

Term Run::groupValue(StepKey key, Group group, std::uint16_t traits, Interval range) {
  const Symbol symbol{.role = Role::Operation,
                      .name = "a value that other threads supply",
                      .range = range,
                      .traits = traits,
                      .isReason = true};
  return pool.apply(symbolAt(key, symbol), instanceOf(group));
}

Term Run::unknown(StepKey key, std::string reason, Interval range) {
  return pool.apply(symbolAt(key, {Role::Unknown, std::move(reason), range}), instanceOf({}));
}

Event Run::event(int site, Term condition) {
  Event event{site, position_++, condition.exists() ? path && condition : path, {}};
  for (const ActiveLoop& loop : loops) event.loops.push_back(loop.id);
  return event;
}

void Run::synchronise(Sync sync) {
  if (rehearsing || onHost) return;
  static_cast<Event&>(sync) = event(sync.site, sync.guard);
  if (sync.guard.isFalse()) return;
  const bool mayWait = sync.kind == SyncKind::Opaque && sync.acquires;
  if (sync.kind == SyncKind::Barrier || sync.kind == SyncKind::Await || mayWait)
    lastBarrier = sync.position;
  model.syncs.push_back(std::move(sync));
}

void Run::noteGap(std::string gap, bool voidsVerdicts) {
  if (model.gap.empty() || (voidsVerdicts && !model.unreliable)) model.gap = std::move(gap);
  model.unreliable |= voidsVerdicts;
}

bool Run::isExhausted() const {
  return stepsLeft == 0 || pool.isExhausted() || model.accesses.size() >= limits::kAccesses;
}

bool Run::step() {
  if (!isExhausted()) {
    --stepsLeft;
    ++stepsRun;
    return true;
  }
  noteGap("it is too large once its calls are inlined", true);
  path = pool.boolean(false);
  return false;
}

}  // namespace crl
