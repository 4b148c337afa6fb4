#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace crl {

enum class Rule : std::uint8_t {
  BenignSameValue,
  WordWidthSafe,
  MissingSync,
  NeedsAtomic,
  SubWordHazard,
  DivergentBarrier,
};

inline constexpr std::array kRules = {Rule::BenignSameValue, Rule::WordWidthSafe,
                                      Rule::MissingSync,     Rule::NeedsAtomic,
                                      Rule::SubWordHazard,   Rule::DivergentBarrier};

/// From best to worst: a store takes the greatest class among its conflicts and instantiations.
enum class StoreClass : std::uint8_t {
  RaceFree,
  Atomic,
  BenignSameValue,
  Undecided,
  WordWidthSafe,
  MissingSync,
  NeedsAtomic,
  SubWordHazard,
};

enum class Level : std::uint8_t { Note, Warning, Error };

enum class Certainty : std::uint8_t { InputDependent, Certain };

std::string_view nameOf(Rule rule);
std::string_view nameOf(StoreClass storeClass);
std::string_view nameOf(Level level);
std::string_view nameOf(Certainty certainty);

std::optional<Rule> ruleNamed(std::string_view name);

}  // namespace crl
