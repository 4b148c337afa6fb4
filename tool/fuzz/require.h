#pragma once

#include <cstdlib>

/// Stops the fuzzer, which then saves the input.
inline void require(bool condition) {
  if (!condition) std::abort();
}
