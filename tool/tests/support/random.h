#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <vector>

namespace crl::test {

/// Seeded choices. The standard's distributions would differ between its implementations.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  /// Both ends are included.
  std::int64_t between(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(engine_() % static_cast<std::uint64_t>(high - low + 1));
  }
  bool percent(int chance) { return between(0, 99) < chance; }

  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[between(0, std::ssize(choices) - 1)];
  }
  template <typename T>
  T pick(const std::vector<T>& choices) {
    return choices[between(0, std::ssize(choices) - 1)];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace crl::test
