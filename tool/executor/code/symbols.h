#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>

#include "executor/code/program.h"

namespace crl::executor {

/// One register's share of a value of the IR.
struct Leaf {
  std::uint32_t offset = 0;  ///< In memory.
  unsigned bits = 0;
  ScalarKind kind = ScalarKind::Integer;

  Part in(Slot slot) const {
    return {slot, offset, static_cast<std::uint8_t>((bits + 7) / 8), kind};
  }
};
using Leaves = llvm::SmallVector<Leaf, 4>;

/// Vectors, structures and integers of more than 64 bits take several registers.
Leaves leavesOf(llvm::Type* type, const llvm::DataLayout& layout);

/// Gives a module's variables and functions their addresses.
class Symbols {
 public:
  Symbols(const llvm::Function& kernel, Program& program);

  /// A number for each leaf of `constant`. False if it takes instructions to compute.
  bool evaluate(const llvm::Constant& constant, llvm::SmallVectorImpl<std::uint64_t>& values);

  /// Those whose address has been asked for, in the order of their addresses.
  llvm::SetVector<const llvm::Function*> functions;

 private:
  void placeShared(const llvm::Module& module, Program& program);

  const llvm::DataLayout& layout_;
  llvm::DenseMap<const llvm::Value*, Address> addresses_;
};

inline constexpr unsigned kSharedSpace = 3;
inline constexpr unsigned kClusterSpace = 7;

}  // namespace crl::executor
