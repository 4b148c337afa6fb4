#pragma once

#include <cstdint>

namespace crl {

enum class Outcome : std::uint8_t { Impossible, Possible, Unknown };

}  // namespace crl
