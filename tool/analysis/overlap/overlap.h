#pragma once

#include "analysis/query/bounds.h"
#include "model/kernel_model.h"

namespace crl {

/// The bytes of one access, in the terms of the thread that makes it.
struct Span {
  Term offset;
  std::int64_t width;
  std::int64_t alignment;
};

/// `difference` == `stride` * `above` + `below`
struct StrideSplit {
  Term stride;
  Term above;
  Term below;
  Interval window;  ///< The differences at which the two spans share a byte.
  bool isNested;    ///< The stride is a factor of a product that the kernel computes.
};

/// A wide access traps unless this holds. One that can never be aligned is taken as written.
Term isAligned(Term offset, std::int64_t alignment);

/// The condition that two spans share a byte, delinearised: `row * n + col` is compared by row and
/// by column wherever `col` provably stays below `n`. `assumesLayout` is asked about other strides.
Term overlapOf(const Span& first, const Span& second, const Bounds& bounds,
               llvm::function_ref<bool(const StrideSplit&)> assumesLayout);

}  // namespace crl
