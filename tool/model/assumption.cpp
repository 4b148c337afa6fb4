#include "model/assumption.h"

#include <array>

namespace crl {

std::string_view nameOf(Assumption assumption) {
  static constexpr std::array kNames = {
      "no-alias",      "unused-dimension", "block-size",        "in-bounds",
      "layout",        "sorted-offsets",   "distinct-slots",    "starts-clear",
      "unique-ticket", "magic-division",   "power-of-two-mask", "matrix-sync"};
  return kNames[static_cast<std::size_t>(assumption)];
}

}  // namespace crl
