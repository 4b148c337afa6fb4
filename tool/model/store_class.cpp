#include "model/store_class.h"
#include <array>

namespace crl {
namespace {

template <typename Enum, typename... Names>
std::string_view pick(Enum value, Names... names) {
  return std::array{std::string_view(names)...}[static_cast<std::size_t>(value)];
}

}  // namespace

std::string_view nameOf(StoreClass storeClass) {
  return pick(storeClass, "race-free", "atomic", "benign-same-value", "tested", "undecided",
              "word-width-safe", "missing-sync", "needs-atomic", "sub-word-hazard");
}

std::string_view nameOf(Level level) { return pick(level, "note", "warning", "error"); }

std::string_view nameOf(Certainty certainty) {
  return pick(certainty, "input-dependent", "certain");
}

}  // namespace crl
