#include "frontend/interpreter/launch_starts.h"

namespace crl {
namespace {

struct Use {
  const void* name;
  Term pointer;
};

/// Only these hold flags, locks or counters, and each start that differs costs one more analysis.
bool mayHoldIntegers(clang::QualType type) {
  if (!type->isPointerType()) return true;
  const clang::QualType element = type->getPointeeType();
  return !element.isConstQualified() && !element->isFloatingType();
}

/// The pointers in the one object of `type` at `address`.
BufferStart pointersIn(SymbolicThread& host, Term address, clang::QualType type) {
  Value cells = host.run.locals.read(address->symbol->index, host.pool.constant(0),
                                     host.types.sizeOf(type), {});
  for (Cell& cell : cells) cell.term = host.origins.asKnownPointer(cell.term);
  llvm::erase_if(cells,
                 [](const Cell& c) { return c.size != kPointerSize || !c.term.has(kAddress); });
  return {.base = address, .pointers = std::move(cells)};
}

/// The pointers that the kernel can load from a variable or a structure, where they lead to a
/// buffer that it also reaches in another way.
std::vector<BufferStart> sharedPointers(SymbolicThread& host, const clang::FunctionDecl& kernel,
                                        llvm::ArrayRef<Value> arguments) {
  std::vector<BufferStart> holders;
  llvm::DenseMap<Term, int> ways;
  const auto count = [&](const Value& value) {
    for (const Cell& cell : value) {
      if (!cell.term.has(kAddress)) continue;
      for (const Target& target : targetsOf(cell.term)) {
        if (target.base.exists()) ++ways[target.base];
      }
    }
  };
  for (const auto [address, variable] : host.deviceVariables()) {
    ++ways[address];
    if (!variable->getType()->isArrayType())
      holders.push_back(pointersIn(host, address, variable->getType()));
  }
  for (const auto [parameter, argument] : llvm::zip(kernel.parameters(), arguments)) {
    count(argument);
    const clang::QualType pointee = parameter->getType()->getPointeeType();
    if (!pointee.isNull() && pointee->isRecordType() && argument.size() == 1 &&
        argument[0].term.is(Role::Address))
      holders.push_back(pointersIn(host, argument[0].term, pointee));
  }
  for (const BufferStart& holder : holders) count(holder.pointers);
  const auto isShared = [&](const Target& target) {
    return target.base.exists() && ways[target.base] > 1;
  };
  for (BufferStart& holder : holders)
    llvm::erase_if(holder.pointers,
                   [&](const Cell& cell) { return llvm::none_of(targetsOf(cell.term), isShared); });
  std::erase_if(holders, [](const BufferStart& holder) { return holder.pointers.empty(); });
  return holders;
}

}  // namespace

std::vector<BufferStart> startLaunch(SymbolicThread& host, const clang::FunctionDecl& kernel,
                                     llvm::ArrayRef<Value> arguments,
                                     llvm::ArrayRef<const clang::VarDecl*> changed) {
  llvm::SmallVector<Use, 8> uses;
  for (const auto [parameter, argument] : llvm::zip(kernel.parameters(), arguments)) {
    for (const Cell& cell : argument) {
      if (cell.term.has(kAddress) && mayHoldIntegers(parameter->getType()))
        uses.push_back({parameter, cell.term});
    }
  }
  for (const clang::VarDecl* variable : changed) {
    const Term address = host.global(*variable, nullptr).address;
    if (host.deviceVariables().contains(address))
      uses.push_back({variable->getCanonicalDecl(), address});
  }
  std::vector<BufferStart> starts;
  for (const auto [name, pointer] : uses) {
    if (auto start = host.buffers.startFor(&kernel, name, pointer); start && start->isTouched)
      starts.push_back(std::move(*start));
  }
  llvm::append_range(starts, sharedPointers(host, kernel, arguments));
  for (const auto [name, pointer] : uses) host.buffers.noteLaunch(&kernel, name, pointer);
  return starts;
}

}  // namespace crl
