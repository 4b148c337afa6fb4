#include "frontend/thread/symbolic_thread.h"

#include <clang/AST/Attr.h>

#include "frontend/source/shared_variable.h"
#include "frontend/source/source_location.h"
#include "frontend/thread/constants.h"
#include "model/arithmetic.h"
#include "model/polynomial.h"
#include "symbolic/pointers.h"

namespace crl {
namespace {

bool isOnDevice(const clang::VarDecl& variable) {
  return variable.hasAttr<clang::CUDADeviceAttr>() || variable.hasAttr<clang::CUDAConstantAttr>();
}

/// An offset is seldom derived from an argument through more locals than this.
constexpr int kLocalsFollowed = 2;

/// Whether `code` names a parameter of `kernel` that is no pointer, outside of subscripts, or a
/// variable that starts from one. It looks through `depth` such variables.
bool namesNumberOf(const clang::FunctionDecl& kernel, const clang::Stmt* code,
                   int depth = kLocalsFollowed) {
  if (code == nullptr || llvm::isa<clang::ArraySubscriptExpr>(code)) return false;
  if (const auto* use = llvm::dyn_cast<clang::DeclRefExpr>(code)) {
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(use->getDecl());
    return variable != nullptr && !use->getType()->isPointerType() &&
           (llvm::is_contained(kernel.parameters(), variable) ||
            (depth > 0 && variable->isLocalVarDecl() && !variable->getType()->isReferenceType() &&
             namesNumberOf(kernel, variable->getInit(), depth - 1)));
  }
  return llvm::any_of(code->children(),
                      [&](const clang::Stmt* part) { return namesNumberOf(kernel, part, depth); });
}

}  // namespace

SymbolicThread::SymbolicThread(const ParsedUnit& unit, KernelModel& model, bool onHost)
    : unit(unit),
      context(unit.context),
      model(model),
      pool(*model.pool),
      types(context),
      fractions(context),
      run(model, onHost),
      memory(run),
      origins(run, memory, types, context),
      buffers(run, memory),
      loops(run, memory),
      shuffles(run),
      uses(run) {}

Operand SymbolicThread::place(Term address, clang::QualType type, const clang::Expr* source) {
  return {.type = type, .source = source, .address = address};
}

Operand SymbolicThread::scalar(Term term, clang::QualType type, const clang::Expr* source) const {
  return {.type = type, .source = source, .value = scalarValue(term, types.sizeOf(type))};
}

Operand SymbolicThread::unknown(const clang::Expr* source, clang::QualType type,
                                std::string reason) {
  if (type->isVoidType()) return {.type = type, .source = source};
  const StepKey key = run.keyOf(source, types.sizeOf(type) + 16);
  const Term value = run.unknown(key, std::move(reason), types.rangeOf(type));
  if (type->isReferenceType()) {
    return pointee(scalar(value, context.getPointerType(type.getNonReferenceType()), source),
                   source);
  }
  return scalar(value, type, source);
}

AccessRequest SymbolicThread::request(const Operand& target, const clang::Stmt* statement) {
  AccessRequest request;
  request.offset = target.address;
  request.width = types.sizeOf(target.type);
  request.window = target.window;
  request.key = run.keyOf(statement, 1);
  if (memory.isPrivate(target.address)) {
    if (!request.window.boundedAbove() && target.address.has(kVarying | kData | kParameter))
      request.window = memberArrays.lookup(target.address);
    return request;
  }
  request.site = sites.at(statement, target.source);
  request.alignment = target.isPacked ? 1 : types.alignmentOf(target.type);
  request.shape =
      target.isPacked && request.width > 1 ? Shape::Aggregate : types.shapeOf(target.type);
  if (target.bits.boundedAbove()) request.shape = Shape::BitField;
  request.bits = target.bits;
  request.inBounds = target.inBounds;
  request.isVolatile = target.type.isVolatileQualified();
  if (request.shape != Shape::BitField) request.valueRange = types.rangeOf(target.type);
  if (target.isApproximate) {
    request.guard = run.perhaps(request.key + 5, "a member of a type that no instantiation gives");
  }
  return request;
}

bool SymbolicThread::isVariable(const Operand& place) const {
  return place.address.is(Role::Address) && !place.bits.boundedAbove() &&
         model.objects[place.address->symbol->index].space == Space::Local;
}

Term SymbolicThread::readBitField(const Operand& field, Term unit) {
  const Term bits = mod(div(unit, pow2(pool.constant(field.bits.low))),
                        pow2(pool.constant(field.bits.high - field.bits.low + 1)));
  if (!types.integerOf(field.type).isSigned) return bits;
  const Term half = pow2(pool.constant(field.bits.high - field.bits.low));
  return ite(lt(bits, half), bits, bits - half * 2);
}

void SymbolicThread::nameArgument(Term term, const Operand& operand) {
  if (run.onHost || !isPart(term) || term->traits != kParameter || operand.source == nullptr ||
      llvm::any_of(model.arguments, [&](const NamedTerm& known) { return known.term == term; })) {
    return;
  }
  model.arguments.push_back({textOf(operand.source->getSourceRange(), context), term});
}

void SymbolicThread::nameHolder(Term term, const Operand& operand) {
  const auto* use = llvm::dyn_cast_or_null<clang::DeclRefExpr>(operand.source);
  if (run.onHost || use == nullptr || use->getDecl()->getIdentifier() == nullptr ||
      sites.isInLibrary() || !held_.insert(term).second) {
    return;
  }
  const auto name = [&](Term part, const auto& self) -> void {
    if (part.is(Op::Apply) && (part->symbol->isReason || part.is(Role::Unknown))) {
      if (part->symbol->holder.empty()) part->symbol->holder = use->getDecl()->getName();
      return;
    }
    for (const Term inner : part->operands) {
      if (inner.has(kApproximate) && held_.insert(inner).second) self(inner, self);
    }
  };
  name(term, name);
}

Operand SymbolicThread::load(const Operand& operand) {
  if (!operand.isPlace()) return operand;
  if (operand.type->isArrayType()) {
    Operand pointer =
        scalar(operand.address, context.getArrayDecayedType(operand.type), operand.source);
    pointer.inBounds = operand.inBounds;
    if (!run.onHost && llvm::isa_and_nonnull<clang::MemberExpr>(operand.source) &&
        !operand.address.has(kVarying | kData | kParameter) && memory.isPrivate(operand.address)) {
      const std::int64_t start = Polynomial(operand.address).constant();
      memberArrays[operand.address] = {start, start + types.sizeOf(operand.type)};
    }
    return pointer;
  }
  if (operand.type->isFunctionType()) {
    return scalar(operand.address, context.getPointerType(operand.type), operand.source);
  }
  Operand result{.type = operand.type.getUnqualifiedType(), .source = operand.source};
  result.value = isVariable(operand)
                     ? run.locals.read(operand.address->symbol->index, pool.constant(0),
                                       types.sizeOf(operand.type), {})
                     : memory.load(request(operand, operand.source));
  if (result.value.empty() || operand.type->isRecordType()) return result;
  Term bits = pack(pool, result.value, types.sizeOf(operand.type));
  if (operand.bits.boundedAbove()) bits = readBitField(operand, bits);
  if (operand.type->isIntegerType()) nameArgument(bits, operand);
  if (bits.has(kApproximate)) nameHolder(bits, operand);
  if (bits.is(Role::ThreadIdx)) threadIdx(bits->symbol->index);
  if (bits.is(Role::BlockIdx)) blockIdx(bits->symbol->index);
  if (const auto id = derivedIds.find(bits); id != derivedIds.end()) {
    if (bits.has(kThread)) threadIdx(id->second);
    blockIdx(id->second);
  }
  if (operand.type->isPointerType())
    bits = pointee(scalar(bits, result.type, operand.source), nullptr).address;
  return scalar(bits, result.type, operand.source);
}

Term SymbolicThread::term(const Operand& operand) {
  if (operand.isPlace()) return term(load(operand));
  if (operand.value.empty()) return run.unknown(run.keyOf(operand.source, 2), "an undefined value");
  return pack(pool, operand.value, std::max(operand.value.back().end(), std::int64_t{1}));
}

Operand SymbolicThread::pointee(const Operand& pointer, const clang::Expr* source) {
  const Operand loaded = load(pointer);
  const clang::QualType type =
      loaded.type->isPointerType() ? loaded.type->getPointeeType() : context.DependentTy;
  const Term address = origins.asPointer(term(loaded), type, loaded.source);
  Operand result = place(address, type, source);
  result.inBounds = loaded.inBounds;
  return result;
}

Term SymbolicThread::addressOf(const Operand& operand) {
  if (operand.isPlace()) return operand.address;
  const std::int64_t size = types.sizeOf(operand.type);
  const Term address = memory.allocate(operand.source, size);
  run.locals.write(address->symbol->index, pool.constant(0), size, {}, operand.value);
  return address;
}

void SymbolicThread::store(const Operand& target, const Value& value,
                           const clang::Stmt* statement) {
  if (!target.isPlace()) return;
  if (isVariable(target)) {
    return run.locals.write(target.address->symbol->index, pool.constant(0),
                            types.sizeOf(target.type), {}, value);
  }
  AccessRequest store = request(target, statement);
  store.value = slice(value, 0, store.width);
  if (const auto* assignment = llvm::dyn_cast_or_null<clang::BinaryOperator>(statement);
      assignment != nullptr && kernel != nullptr && target.address.has(kData)) {
    store.namesArgument = namesNumberOf(*kernel, assignment->getRHS());
  }
  if (target.bits.boundedAbove() && memory.isPrivate(target.address)) {
    const Term unit = pack(pool, memory.load(store), store.width);
    const Terms parts{unit, pool.constant(target.bits.low), pack(pool, store.value, store.width)};
    store.value = scalarValue(pool.operation("bit-field", parts), store.width);
  }
  memory.store(std::move(store));
}

Term SymbolicThread::unknownOffsetOf(const clang::FieldDecl& field, Term record) {
  const Symbol*& offset = unknownOffsets_[&field];
  if (offset == nullptr) {
    offset = pool.declare({.role = Role::Operation,
                           .name = "a member of a type that no instantiation gives",
                           .range = Interval::atLeast(0),
                           .traits = kApproximate | kUnknown,
                           .isReason = true});
  }
  // Nor is the stride known in an array of such records.
  Terms places;
  for (const auto& target : targetsOf(record)) places.push_back(target.offset);
  return pool.apply(offset, places);
}

Operand SymbolicThread::member(Operand object, const clang::FieldDecl& field,
                               const clang::Expr* source) {
  object.address = addressOf(object);
  object.value.clear();
  const std::int64_t bitOffset = types.bitOffsetOf(field);
  const bool isVolatile = object.type.isVolatileQualified();
  object.type = isVolatile ? field.getType().withVolatile() : field.getType();
  object.source = source;
  object.isPacked |= field.hasAttr<clang::PackedAttr>() ||
                     (Types::hasLayout(field.getParent()) &&
                      types.alignmentOf(context.getCanonicalTagType(field.getParent())) <
                          types.alignmentOf(field.getType()));
  if (!Types::hasLayout(field.getParent()) && !memory.isPrivate(object.address)) {
    object.isApproximate = true;
    // The array decays to a pointer, which does not keep that mark.
    if (field.getType()->isArrayType())
      object.address = object.address + unknownOffsetOf(field, object.address);
    return object;
  }
  std::int64_t offset = bitOffset / 8;
  if (field.isBitField() && !field.getBitWidth()->isValueDependent()) {
    offset -= offset % types.sizeOf(field.getType());
    const std::int64_t first = bitOffset - offset * 8;
    object.bits = {first, first + field.getBitWidthValue() - 1};
  }
  object.address = object.address + offset;
  if (!field.getType()->isReferenceType()) return object;
  object.type = context.getPointerType(field.getType().getNonReferenceType());
  return pointee(object, source);
}

Term SymbolicThread::declareVariable(const clang::VarDecl& variable) {
  const clang::QualType type = variable.getType().getNonReferenceType();
  const bool isFixed =
      !run.onHost && llvm::is_contained(unit.fixedVariables, variable.getDefinition());
  if (auto contents = isFixed ? initialValue(*this, variable) : constantValue(*this, variable))
    return memory.declareConstant(std::move(*contents), types.sizeOf(type));
  const Space space = isShared(variable) ? Space::Shared : Space::Global;
  Object object = types.describe(variable.getNameAsString(), space, type, false);
  if (space == Space::Shared) {
    // An array of one element stands for one of any length.
    if (type->isConstantArrayType() && Types::hasLayout(type) && !variable.hasExternalStorage() &&
        types.sizeOf(type) > object.elementSize)
      object.size = types.sizeOf(type);
  } else if (auto initial = run.onHost ? std::nullopt : initialValue(*this, variable)) {
    object.start = Start::Given;
    object.contents = std::move(*initial);
  }
  const Term address = memory.declare(std::move(object));
  origins.noteElements(address, type);
  if (run.onHost && isOnDevice(variable)) deviceVariables_[address] = &variable;
  return address;
}

Operand SymbolicThread::global(const clang::VarDecl& variable, const clang::Expr* source) {
  const clang::QualType type = variable.getType().getNonReferenceType();
  const bool isShared = crl::isShared(variable);
  // All `extern __shared__` arrays start at the same address.
  const bool isDynamic =
      isShared && (variable.hasExternalStorage() || type->isIncompleteArrayType());
  const clang::Decl* key = isDynamic ? nullptr : variable.getCanonicalDecl();
  Term address = globals_.lookup(key);
  if (!address.exists()) {
    address = declareVariable(variable);
    globals_[key] = address;
  }
  return place(address, type, source);
}

void SymbolicThread::forget(llvm::ArrayRef<const clang::VarDecl*> variables, StepKey key) {
  for (const clang::VarDecl* variable : variables) {
    if (isOnDevice(*variable)) buffers.forget(global(*variable, nullptr).address);
    AccessRequest request;
    request.offset = globals_.lookup(variable->getCanonicalDecl());
    request.width = types.sizeOf(variable->getType());
    request.key = llvm::hash_combine(key, variable);
    request.writes = true;
    if (request.offset.exists()) memory.touch(request, "a global that the host changes");
  }
}

Term SymbolicThread::functionAddress(const clang::FunctionDecl& function) {
  Term& address = globals_[function.getCanonicalDecl()];
  if (!address.exists()) {
    address = memory.declareConstant({}, 1);
    functions_[address] = &function;
  }
  return address;
}

Term SymbolicThread::threadIdx(int axis) {
  model.threadAxisUsed[axis] = true;
  return model.threadIdx[axis];
}

Term SymbolicThread::blockIdx(int axis) {
  model.blockAxisUsed[axis] = true;
  return model.blockIdx[axis];
}

Term SymbolicThread::builtIn(BuiltIn vector, int axis) {
  if (run.onHost) return run.unknown(llvm::hash_combine(vector, axis), "a thread's id");
  if (vector == BuiltIn::ThreadIdx) return threadIdx(axis);
  if (vector == BuiltIn::BlockIdx) return blockIdx(axis);
  return (vector == BuiltIn::BlockDim ? model.blockDim : model.gridDim)[axis];
}

Term SymbolicThread::threadInBlock() {
  threadIdx(0);
  return model.linearThread();
}

void SymbolicThread::forEach(const void* key, Term count, llvm::function_ref<void(Term)> body) {
  if (count.equals(1)) return body(pool.constant(0));
  const int id = static_cast<int>(model.loops.size());
  const Term counter =
      pool.variable({Role::Counter, "e", {0, std::max<std::int64_t>(count->range.high, 1)}, id});
  const Term inside = lt(counter, count);
  if (!run.rehearsing) model.loops.push_back({counter, inside});
  run.loops.push_back({id, counter, run.keyOf(key, run.loops.size())});
  run.branch(inside, [&] { body(counter); }, [] {});
  run.loops.pop_back();
}

}  // namespace crl
