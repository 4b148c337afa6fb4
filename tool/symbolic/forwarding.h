#pragma once

#include "symbolic/run.h"

namespace crl {

/// The value that `load` gets from one of the model's earlier `stores` to its object, made by this
/// thread or, before a barrier, by another. Null if no single store is sure to supply it.
/// `complete` says that the object has had no other stores.
Term forwardedValue(const Run& run, const Access& load, llvm::ArrayRef<std::size_t> stores,
                    bool complete);

}  // namespace crl
