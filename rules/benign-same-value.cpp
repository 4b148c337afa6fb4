#include "rules/wording.h"

namespace crl {

Wording wordBenignSameValue(const Subject& subject) {
  return {"several threads store the same value to " + subject.store +
              ", so their order does not matter",
          "no change is needed on the hardware; a relaxed cuda::atomic_ref store makes it defined "
          "C++ too"};
}

}  // namespace crl
