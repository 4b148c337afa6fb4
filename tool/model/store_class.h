#pragma once

#include <cstdint>
#include <string_view>

namespace crl {

/// From best to worst: a store takes the greatest class among its conflicts and instantiations.
enum class StoreClass : std::uint8_t {
  RaceFree,
  Atomic,
  BenignSameValue,
  Tested,  ///< Not proved, but run without a conflict.
  Undecided,
  WordWidthSafe,
  MissingSync,
  NeedsAtomic,
  SubWordHazard,
};

enum class Level : std::uint8_t { Note, Warning, Error };

enum class Certainty : std::uint8_t { InputDependent, Certain };

std::string_view nameOf(StoreClass storeClass);
std::string_view nameOf(Level level);
std::string_view nameOf(Certainty certainty);

}  // namespace crl
