#include "rules/wording.h"

namespace crl {

Wording wordWordWidthSafe(const Subject& subject) {
  const bool byData = subject.conflict.keptApartByData;
  return {std::string(byData ? "unless the data keeps them apart, " : "") +
              "two threads store different values to " + subject.store +
              "; the value cannot tear, but which one stays is arbitrary",
          "let one thread store it, give each its own element, or pick the winner with atomicMin "
          "or atomicMax"};
}

}  // namespace crl
