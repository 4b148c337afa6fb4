#pragma once

#include "model/kernel_model.h"

// A pointer is a term: the address of an object plus a byte offset, or a choice among such terms.

namespace crl {

struct Target {
  Term condition;
  Term base;  ///< Has the role `Address`. Null where the object is not known.
  Term offset;

  int object() const { return base->symbol->index; }
};

/// Where `pointer` may point. Null pointers are left out.
llvm::SmallVector<Target, 1> targetsOf(Term pointer);

}  // namespace crl
