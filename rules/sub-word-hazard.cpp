#include "rules/rule.h"

namespace crl::rules {
namespace {

Wording word(const Subject& subject) {
  switch (subject.conflict.hazard) {
    case Hazard::BitFieldUnit:
      return {"a bit-field is stored by rewriting its whole unit, so " + subject.store +
                  " and another thread's store to " + subject.other + " can undo each other",
              "move the fields into separate units, or update the unit with atomicOr, atomicAnd or "
              "atomicCAS"};
    case Hazard::PartialUpdate:
      return {"two threads change bits of " + subject.store +
                  " at once; each writes back the whole word, so the other's bits are lost",
              "use atomicOr, atomicAnd or atomicXor, or give each flag a byte of its own"};
    case Hazard::WriteBack:
      return {"the store to " + subject.store +
                  " writes back members that this thread did not change, and undoes another "
                  "thread's store to them",
              "store only the member that changed"};
    case Hazard::MixedWidths:
      return {"the store to " + subject.store +
                  " overlaps another thread's store of another width to " + subject.other +
                  ", so memory can end as a blend of both",
              "keep the two ranges apart, or store at one width"};
    default:
      break;
  }
  const bool isVector = subject.conflict.store->shape == Shape::Vector;
  return {"two threads store different values to " + subject.store +
              (isVector ? "; the vector stays whole in optimised builds only, and can otherwise "
                          "end as a mix of both"
                        : ", which is stored in pieces and can end as a mix of both"),
          "let one thread store it, or pack it into one aligned scalar of at most 8 bytes"};
}

}  // namespace

RuleLogic subWordHazard() {
  return {{Hazard::BitFieldUnit, Hazard::PartialUpdate, Hazard::WriteBack, Hazard::SplitStore,
           Hazard::MixedWidths},
          word};
}

}  // namespace crl::rules
