#pragma once

#include <llvm/ADT/DenseMap.h>

#include "symbolic/run.h"

namespace crl {

/// Finds the paths on which a thread uses what it has read. It follows a read only through the
/// initialisers of variables, so any other mention of such a variable counts as a use.
class ReadUses {
 public:
  explicit ReadUses(Run& run) : run_(run) {}

  /// Runs the initialiser of `variable`, which must have no effect but its value.
  void initialise(const void* variable, llvm::function_ref<void()> initialiser);
  void noteMention(const void* variable);

 private:
  /// An access of the model, whose result a variable depends on if `condition` held.
  struct Held {
    std::size_t access;
    Term condition;
  };
  using Reads = llvm::SmallVector<Held, 2>;

  void noteUse(const Held& read);

  Run& run_;
  llvm::DenseMap<const void*, Reads> held_;
  Reads* pending_ = nullptr;  ///< Those of the initialiser that is running.
};

}  // namespace crl
