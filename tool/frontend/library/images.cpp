#include <llvm/ADT/StringSwitch.h>

#include <climits>

#include "frontend/library/bytes.h"
#include "frontend/library/effects.h"
#include "frontend/library/sync_events.h"
#include "model/arithmetic.h"

// Memory that is reached by rows and columns: surfaces, and the tiles of wmma.

namespace crl::effects {
namespace {

constexpr std::int64_t kBoundaryModeClamp = 1;

/// The code does not show a surface's extents. A test of the same ids is taken to keep inside them.
Term clamped(SymbolicThread& thread, Term surface, Term coordinate, std::size_t axis) {
  const Term inside = maximum(coordinate, thread.pool.constant(0));
  const Terms ids = collect(coordinate, kThread | kBlock, [](Term id) { return id.isVariable(); });
  if (llvm::all_of(ids, [&](Term id) { return contains(thread.run.path, id); })) {
    thread.model.assumptions.insert(Assumption::InBounds);
    return inside;
  }
  const Symbol edge{.role = Role::Operation,
                    .name = "the edge that a surface's coordinates are clamped to",
                    .range = Interval::atLeast(0),
                    .traits = kApproximate | kUnknown,
                    .isReason = true};
  const StepKey key = llvm::hash_combine(surface.node(), axis);
  return minimum(inside, thread.pool.apply(thread.run.symbolAt(key, edge)));
}

}  // namespace

Operand bindImage(LibraryCall& call) {
  SymbolicThread& thread = call.thread;
  // Each kind of resource starts with its pointer or its array, after the word that names the kind.
  const Operand resource = SymbolicThread::place(call.pointee(1).address + kPointerSize,
                                                 thread.context.VoidPtrTy, call.expression);
  const Term memory = thread.term(resource);
  Operand status = unknown(call);
  if (memory.is(Role::Address)) call.assign(call.pointee(0), memory);
  return status;
}

Operand texture(LibraryCall& call) {
  SymbolicThread& thread = call.thread;
  const std::size_t handle = call.type->isVoidType() ? 1 : 0;
  if (call.arguments.size() > handle + 1 && call.arguments[handle].type->isIntegerType() &&
      call.term(handle).is(Role::Address)) {
    const std::int64_t size = thread.types.sizeOf(handle == 1 ? call.pointee(0).type : call.type);
    AccessRequest request =
        bytesAt(thread, call.expression, call.term(handle), size, call.expression);
    request.isNonCoherent = true;
    if (call.name == "tex1Dfetch") {
      request.offset = request.offset + call.term(handle + 1) * size;
      thread.memory.load(std::move(request));
    } else {
      thread.memory.touch(request, "the coordinates of a texture");
    }
  }
  return fetch(call);
}

/// The handle stands for an object, the first coordinate is a byte offset, and the others select a
/// row.
Operand surface(LibraryCall& call) {
  SymbolicThread& thread = call.thread;
  const bool stores = call.variant == kStores;
  const std::size_t handle = stores || call.type->isVoidType() ? 1 : 0;
  if (call.arguments.size() < handle + 2 || !call.arguments[handle].type->isIntegerType())
    return unknown(call);
  clang::QualType type = call.type;
  if (handle == 1) type = stores ? call.arguments[0].type : call.pointee(0).type;
  const Operand start =
      thread.pointee(thread.scalar(call.term(handle), thread.context.getPointerType(type),
                                   call.arguments[handle].source),
                     call.expression);
  Terms coordinates;
  bool clamps = false;
  for (const Operand& argument : llvm::drop_begin(call.arguments, handle + 1)) {
    if (argument.type->isEnumeralType()) {
      clamps = thread.term(argument).constant().value_or(kBoundaryModeClamp) == kBoundaryModeClamp;
    } else {
      coordinates.push_back(thread.term(argument));
    }
  }
  for (auto [axis, coordinate] : llvm::enumerate(coordinates)) {
    if (clamps) coordinate = clamped(thread, start.address, coordinate, axis);
  }
  AccessRequest request =
      thread.request(SymbolicThread::place(start.address + coordinates[0], type, call.expression),
                     call.expression);
  request.selectors.assign(coordinates.begin() + 1, coordinates.end());
  request.isNonCoherent = !stores;
  Operand result = call.nothing();
  if (stores) {
    request.value = thread.load(call.arguments[0]).value;
    thread.memory.store(std::move(request));
  } else if (handle == 1) {
    thread.store(call.pointee(0), thread.memory.load(std::move(request)), call.expression);
  } else {
    result.value = thread.memory.load(std::move(request));
  }
  return result;
}

/// The warp moves a tile as one, so its first lane stands for it, between two warp barriers.
Operand matrixTile(LibraryCall& call) {
  SymbolicThread& thread = call.thread;
  const bool stores = call.variant == kStores;
  if (call.arguments.size() < 3) return unknown(call);
  const Operand& fragment = call.arguments[stores ? 1 : 0];
  const auto parameters = templateArguments(fragment.type);
  constexpr std::size_t kFragmentParameters = 6;
  if (parameters.size() != kFragmentParameters) return unknown(call);
  const llvm::StringRef use = recordName(parameters[0].getAsType());
  const auto extent = [&](unsigned index) {
    return integerArgument(parameters, index).value_or(1);
  };
  std::int64_t rows = extent(use == "matrix_b" ? 2 : 0);
  std::int64_t columns = extent(use == "matrix_a" ? 2 : 1);
  if (call.arguments.size() > 3 && !call.term(3).is(Op::Constant)) return unknown(call);
  const bool byColumn = call.arguments.size() > 3
                            ? call.term(3).equals(1)
                            : recordName(parameters[5].getAsType()) == "col_major";
  if (byColumn) std::swap(rows, columns);

  const Operand first = call.pointee(stores ? 0 : 1);
  const std::int64_t bits = llvm::StringSwitch<std::int64_t>(recordName(parameters[4].getAsType()))
                                .Case("b1", 1)
                                .Cases({"u4", "s4"}, 4)
                                .Default(thread.types.sizeOf(first.type) * CHAR_BIT);
  const Term pitch = div(call.term(2) * bits, CHAR_BIT);
  const Value values =
      thread.scalar(thread.run.groupValue(call.key(), {}, kData), fragment.type).value;
  const auto moveRow = [&](Term row) {
    AccessRequest request = bytesAt(thread, call.expression, first.address + row * pitch,
                                    columns * bits / CHAR_BIT, call.expression);
    request.guard = eq(mod(thread.model.linearThread(), kWarpSize), 0);
    request.value = scalarValue(thread.run.groupValue(call.key(1), {}, kData), request.width);
    thread.memory.move(std::move(request), stores);
  };
  inLockStep(thread, call.expression,
             [&] { thread.forEach(call.expression, thread.pool.constant(rows), moveRow); });
  if (!stores) thread.store(fragment, values, call.expression);
  return call.nothing();
}

}  // namespace crl::effects
