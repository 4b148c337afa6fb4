#include "execution/memory.h"

#include <llvm/ADT/STLExtras.h>

#include "execution/forwarding.h"
#include "model/arithmetic.h"
#include "model/polynomial.h"
#include "model/rewrite.h"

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

Term Memory::asPointer(Term bits, llvm::function_ref<Object()> describe) {
  if (bits.has(kAddress) || bits.is(Op::Constant)) return bits;
  if (bits.is(Op::Ite))
    return ite(bits[0], asPointer(bits[1], describe), asPointer(bits[2], describe));
  if (bits.is(Role::Forwarded)) return asPointer(bits[1], describe);
  const Term source = isPart(bits) ? bits[0] : bits;
  const bool isStored = source.is(Role::Memory) || source.is(Role::Parameter);
  if (!run_.onHost && (!isStored || bits.has(kWritten))) return bits;
  // All pointers of one table share an object, and are told apart by where they were read.
  const bool isTable = !run_.onHost && bits.has(kVarying);
  Terms selectors;
  if (isTable) {
    selectors.assign(source->operands.begin(), source->operands.end());
    selectors.push_back(isPart(bits) ? bits[1] : run_.pool.constant(0));
  }
  std::pair<const void*, std::int64_t> key{bits.node(), 0};
  if (isTable) {
    // Each member of a table's elements is a table of its own.
    const Polynomial position(source->operands.empty() ? selectors.back()
                                                       : source[0] + selectors.back());
    key = {source->symbol,
           position.content() > 0 ? floorModulo(position.constant(), position.content()) : 0};
  }
  const auto [entry, isNew] = pointees_.try_emplace(key, 0);
  if (isNew) entry->second = declare(describe())->symbol->index;
  return addressOf(entry->second, selectors);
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
    if (shared == bases.end() && nowhere_ < 0) nowhere_ = declare({.name = "?"})->symbol->index;
    target.base = shared != bases.end() ? *shared : addressOf(nowhere_);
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
    const bool polls = access.isVolatile && object.space == Space::Global;
    key = llvm::hash_combine(key, polls ? request.key : history.version, arguments.size());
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

void Memory::record(Access access, StepKey key) {
  if (access.guard.isFalse() || access.width <= 0) return;
  History& history = histories_[access.object];
  if (access.writes) {
    history.written = true;
    history.version = key;
    for (const Run::ActiveLoop& loop : run_.loops) loopWrites_.emplace(loop.key, access.object);
  }
  if (run_.rehearsing) return;
  if (access.writes) {
    history.stores.push_back(run_.model.accesses.size());
    access.keptLoads = keptLoads(access);
    access.guardLoads = loadsOf(access.guard, access.object);
    for (const Cell& cell : access.value) {
      llvm::append_range(access.valueLoads, loadsOf(cell.term, access.object));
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
    } else if (!run_.onHost) {
      Access access = locate(request, target);
      access.result = valueAt(access, request);
      value = scalarValue(access.result, request.width);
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
    const Term operand = request.operand.exists() ? request.operand : pool.constant(0);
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

void Memory::touch(const AccessRequest& request, const std::string& reason) {
  for (Target target : targetsOf(request.offset)) {
    if (!isLocal(target)) {
      if (run_.onHost) continue;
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
      run_.locals.write(object, run_.pool.constant(begin), size, {},
                        scalarValue(run_.unknown(request.key + 3, reason), size));
    }
  }
}

void Memory::crossLoopEdge(StepKey loop, unsigned edge) {
  for (auto it = loopWrites_.lower_bound({loop, 0}); it != loopWrites_.end() && it->first == loop;
       ++it) {
    histories_[it->second] = {true, llvm::hash_combine(loop, edge), {}, false};
  }
}

}  // namespace crl
