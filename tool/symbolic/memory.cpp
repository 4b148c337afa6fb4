#include "symbolic/memory.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

#include "model/arithmetic.h"
#include "model/rewrite.h"
#include "symbolic/forwarding.h"
#include "symbolic/integers.h"

namespace crl {
namespace {

/// The size that an object of the host's heap is given.
constexpr std::int64_t kHeapObjectSize = std::int64_t{1} << 40;

bool isLoadOf(Term term, int object) {
  return (term.is(Role::Memory) || term.is(Role::Forwarded)) && term->symbol->index == object;
}

Terms loadsOf(Term term, int object) {
  return collect(term, kData, [&](Term part) { return isLoadOf(part, object); });
}

}  // namespace

Term Memory::addressOf(int object, llvm::ArrayRef<Term> selectors) {
  return run_.pool.apply(addresses_[object], selectors);
}

Term Memory::declare(Object object) {
  const int id = static_cast<int>(run_.model.objects.size());
  addresses_.push_back(run_.pool.declare(
      {.role = Role::Address, .name = object.name, .range = Interval::atLeast(0), .index = id}));
  histories_.emplace_back();
  if (run_.onHost && object.space != Space::Local) {
    object.space = Space::Local;
    const Term contents = run_.pool.variable({Role::Parameter, object.name});
    run_.locals.createLasting(id, scalarValue(contents, kHeapObjectSize), kHeapObjectSize);
  }
  run_.model.objects.push_back(std::move(object));
  applyExpectedWrites(id);
  return addressOf(id);
}

Term Memory::declareConstant(Value contents, std::int64_t size) {
  const Term address = declare({.space = Space::Local});
  run_.locals.createLasting(address->symbol->index, std::move(contents), size);
  return address;
}

Term Memory::allocate(const void* key, std::int64_t size) {
  llvm::SmallVector<int, 1>& objects = allocations_[key];
  const auto* unused = llvm::find_if(objects, [&](int id) { return !run_.locals.isLive(id); });
  const int id = unused != objects.end()
                     ? *unused
                     : objects.emplace_back(declare({.space = Space::Local})->symbol->index);
  run_.locals.create(id, size);
  return addressOf(id);
}

Term Memory::allocateOnHeap(const void* step) {
  const auto [entry, isNew] = heapObjects_.try_emplace(run_.keyOf(step), 0);
  if (isNew) entry->second = declare({.name = "heap", .elementSize = 1})->symbol->index;
  return addressOf(entry->second, run_.instanceOf({}));
}

bool Memory::isLocal(const Target& target) const {
  return target.base.exists() && run_.model.objects[target.object()].space == Space::Local;
}

bool Memory::isPrivate(Term pointer) const {
  if (pointer.is(Role::Address)) return run_.onHost || isLocal({{}, pointer, {}});
  return run_.onHost ||
         llvm::all_of(targetsOf(pointer), [&](const Target& t) { return isLocal(t); });
}

Access Memory::locate(const AccessRequest& request, Target target) {
  if (!target.base.exists()) {
    // Arithmetic that we cannot follow still stays in the object that it started from.
    const Terms bases = collect(target.offset, Role::Address);
    const auto* shared = llvm::find_if(bases, [&](Term base) { return !isLocal({{}, base, {}}); });
    const bool isSole = shared != bases.end() && std::all_of(shared, bases.end(), [&](Term base) {
                          return base->symbol == (*shared)->symbol || isLocal({{}, base, {}});
                        });
    if (!isSole && nowhere_ < 0) nowhere_ = declare({.name = "?"})->symbol->index;
    if (!isSole) noteEscape(target.offset);
    target.base = isSole ? *shared : addressOf(nowhere_);
    target.offset = run_.unknown(request.key + 1, "a pointer whose origin is not known");
  }
  Access access = request;
  const Term condition =
      request.guard.exists() ? request.guard && target.condition : target.condition;
  static_cast<Event&>(access) = run_.event(request.site, condition);
  access.object = target.object();
  access.selectors.insert(access.selectors.begin(), target.base->operands.begin(),
                          target.base->operands.end());
  access.offset = target.offset;
  if (!access.inBounds.exists()) access.inBounds = run_.pool.boolean(true);
  return access;
}

Term Memory::valueAt(const Access& access, const AccessRequest& request) {
  loaded_.insert(access.object);
  const History& history = histories_[access.object];
  const Object& object = run_.model.objects[access.object];
  const bool changes = history.written || access.isVolatile || object.space == Space::Shared;
  Symbol symbol{Role::Memory, object.name, request.valueRange, access.object, access.width};
  Terms arguments{access.offset};
  StepKey key = llvm::hash_combine(access.object, access.width, symbol.range.low, symbol.range.high,
                                   access.selectors.size());
  const Term stored = changes && !run_.rehearsing
                          ? forwardedValue(run_, access, history.stores, history.complete)
                          : Term();
  if (stored.exists()) {
    symbol.role = Role::Forwarded;
    return run_.pool.apply(run_.symbolAt(llvm::hash_combine(key), symbol), {access.offset, stored});
  }
  llvm::append_range(arguments, access.selectors);
  if (changes) {
    symbol.traits = kWritten;
    if (object.space == Space::Shared) llvm::append_range(arguments, run_.model.blockIdx);
    for (const Run::ActiveLoop& loop : run_.loops) {
      if (access.isVolatile || loopWrites_.contains({loop.key, access.object})) {
        arguments.push_back(loop.counter);
      }
    }
    key = llvm::hash_combine(key, access.isVolatile ? request.key : history.version,
                             arguments.size());
  }
  return run_.pool.apply(run_.symbolAt(key, symbol), arguments);
}

Terms Memory::keptLoads(const Access& store) const {
  Terms kept;
  Terms pending;
  for (const Cell& cell : store.value) {
    if (store.value.size() > 1 && isPart(cell.term) && cell.term[1].equals(cell.offset)) {
      pending.push_back(cell.term[0]);
    } else if (store.shape == Shape::Scalar) {
      llvm::append_range(pending, bitOperands_.lookup(cell.term));
    }
  }
  // Packing a word takes a few masks and shifts. A longer computation makes a new value.
  constexpr std::size_t kMostSteps = 16;
  for (std::size_t i = 0; i < std::min(pending.size(), kMostSteps); ++i) {
    if (isLoadOf(pending[i], store.object)) {
      kept.push_back(pending[i]);
    } else {
      llvm::append_range(pending, bitOperands_.lookup(pending[i]));
    }
  }
  // A member that each branch either edits or keeps is kept on some path.
  for (const Cell& cell : store.value) {
    if (store.value.size() == 1 || !cell.term.is(Op::Ite)) continue;
    for (const Term side : cell.term->operands.drop_front()) {
      if (isPart(side) && isLoadOf(side[0], store.object)) kept.push_back(side[0]);
    }
  }
  return kept;
}

Terms Memory::shuffledLoads(const Access& store) const {
  constexpr std::size_t kMostShuffles = 12;  // Two reductions of a warp.
  if (run_.shuffled.empty() || store.value.size() != 1) return {};
  llvm::SmallSetVector<Term, 8> passed;
  const auto addPassed = [&](Term value) {
    walk(value, [&](Term part) {
      if (!part.has(kWritten) || part.is(Role::Memory) || part.is(Role::Forwarded)) return false;
      if (const Term source = run_.shuffled.lookup(part->symbol); source.exists())
        passed.insert(source);
      return true;
    });
  };
  addPassed(store.value[0].term);
  Terms loads;
  for (std::size_t i = 0; i < std::min(passed.size(), kMostShuffles); ++i) {
    llvm::append_range(loads, loadsOf(passed[i], store.object));
    addPassed(passed[i]);
  }
  return loads;
}

void Memory::noteEscape(Term value) {
  for (const Term base : collect(value, Role::Address)) {
    if (!isLocal({{}, base, {}})) escaped_.insert(base->symbol->index);
  }
}

bool Memory::spreadUnknownAccesses() {
  std::vector<Access>& accesses = run_.model.accesses;
  if (llvm::none_of(accesses, [&](const Access& a) { return a.object == nowhere_; })) return false;
  escaped_.erase(nowhere_);
  for (Access& access : std::exchange(accesses, {})) {
    if (access.object == nowhere_) {
      for (const int object : escaped_) accesses.emplace_back(access).object = object;
    }
    accesses.push_back(std::move(access));
  }
  return true;
}

void Memory::record(Access access, StepKey key) {
  if (access.guard.isFalse() || access.width <= 0) return;
  History& history = histories_[access.object];
  if (access.writes) {
    history.written = true;
    history.version = key;
    for (const Run::ActiveLoop& loop : run_.loops) {
      if (loopWrites_.emplace(loop.key, access.object).second)
        newWrites_.emplace(loop.key, access.object);
      expectedWrites_.erase({loop.key, access.object});
    }
  }
  if (run_.rehearsing) return;
  history.isRead |= access.reads;
  if (access.writes) {
    history.stores.push_back(run_.model.accesses.size());
    access.keptLoads = keptLoads(access);
    if (history.isRead) access.shuffledLoads = shuffledLoads(access);
    access.guardLoads = loadsOf(access.guard, access.object);
    for (const Cell& cell : access.value) {
      llvm::append_range(access.valueLoads, loadsOf(cell.term, access.object));
      if (cell.term.has(kAddress)) noteEscape(cell.term);
    }
  }
  run_.model.accesses.push_back(std::move(access));
}

Value Memory::load(AccessRequest request) {
  request.reads = true;
  Value result;
  for (const Target& target : targetsOf(request.offset)) {
    Value value;
    if (isLocal(target)) {
      value = run_.locals.read(target.object(), target.offset, request.width, request.window);
      // A loop over a small table of indices is better known entry by entry.
      run_.wantsUnrolling |=
          target.offset.has(kPlaceholder) && value.size() == 1 && value[0].term.is(Op::Ite);
      // `buffers[i]` and `buffers[1 - i]` would both be the last one for an `i` outside the array.
      if (!target.offset.is(Op::Constant) && request.window.boundedAbove() && value.size() == 1 &&
          value[0].term.has(kAddress)) {
        const Term inside =
            ge(target.offset, request.window.low) && lt(target.offset, request.window.high);
        value[0].term = ite(inside, value[0].term, run_.pool.constant(0));
        if (!follows(inside, run_.path)) run_.model.assumptions.insert(Assumption::InBounds);
      }
    } else if (!run_.onHost) {
      Access access = locate(request, target);
      access.result = valueAt(access, request);
      value = scalarValue(access.result, request.width);
      const History& history = histories_[access.object];
      if (!history.written && access.offset.is(Op::Constant)) {
        for (const Cell& cell : slice(history.pointers, access.offset->value, request.width))
          overwrite(value, cell.offset, cell.size, scalarValue(cell.term, cell.size));
      }
      record(std::move(access), request.key);
    }
    result = result.empty() ? std::move(value) : choose(target.condition, value, result);
  }
  return result;
}

void Memory::store(AccessRequest request) {
  request.writes = true;
  for (const Target& target : targetsOf(request.offset)) {
    if (isLocal(target)) {
      Locals& locals = run_.locals;
      const int object = target.object();
      Value value = request.value;
      if (!target.condition.isTrue()) {
        const Value old = locals.read(object, target.offset, request.width, request.window);
        value = choose(target.condition, value, old);
      }
      locals.write(object, target.offset, request.width, request.window, value);
    } else if (!run_.onHost) {
      Access access = locate(request, target);
      // What chose the buffer to write often chose the one to read as well.
      Substitution chosen(target.condition, run_.pool.boolean(true));
      chosen.replace(!target.condition, run_.pool.boolean(false));
      for (Cell& cell : access.value) cell.term = chosen(cell.term);
      record(std::move(access), request.key);
    }
  }
}

Term Memory::update(AccessRequest request) {
  TermPool& pool = run_.pool;
  request.reads = request.atomic != AtomicOp::Store;
  request.writes = request.atomic != AtomicOp::Load;
  Term result;
  for (const Target& target : targetsOf(request.offset)) {
    if (isLocal(target) || run_.onHost) {
      touch(request, "an atomic on private memory");
      continue;
    }
    Access access = locate(request, target);
    Term operand = request.operand.exists() ? request.operand : pool.constant(0);
    if (request.atomic == AtomicOp::Add)
      operand = summand(operand, {static_cast<unsigned>(access.width) * 8, false});
    Terms arguments{access.offset, operand,
                    request.comparand.exists() ? request.comparand : operand};
    llvm::append_range(arguments, run_.instanceOf({}));
    const Symbol symbol{Role::AtomicResult, "the result of an atomic", request.valueRange,
                        access.object, access.width};
    const StepKey key = llvm::hash_combine(request.key, access.object);
    access.result = pool.apply(run_.symbolAt(key, symbol), arguments);
    access.value = scalarValue(operand, access.width);
    result = result.exists() ? ite(target.condition, access.result, result) : access.result;
    record(std::move(access), request.key);
  }
  return result.exists() ? result : run_.unknown(request.key, "an atomic on private memory");
}

void Memory::touch(const AccessRequest& request, const std::string& reason, Term contents) {
  for (Target target : targetsOf(request.offset)) {
    if (!isLocal(target)) {
      if (run_.onHost) continue;
      if (target.base.exists()) noteEscape(target.base);
      target.offset = run_.unknown(request.key + 2, reason);
      Access access = locate(request, target);
      access.width = 1;
      access.reads = true;
      access.result = target.offset;
      access.value = scalarValue(target.offset, 1);
      record(std::move(access), request.key);
    } else if (const int object = target.object(); request.writes) {
      const std::int64_t whole = run_.locals.sizeOf(object);
      if (whole == kHeapObjectSize && run_.locals.isUntouched(object)) continue;
      const std::int64_t begin = target.offset.constant().value_or(0);
      const std::int64_t size =
          request.width > 0 && target.offset.is(Op::Constant) ? request.width : whole - begin;
      if (!contents.exists()) contents = run_.unknown(request.key + 3, reason);
      run_.locals.write(object, run_.pool.constant(begin), size, {}, scalarValue(contents, size));
    }
  }
}

}  // namespace crl
