#include "model/conflict.h"

namespace crl {

StoreClass classOf(Hazard hazard) {
  using enum Hazard;
  switch (hazard) {
    case SameValue:
      return StoreClass::BenignSameValue;
    case ArbitraryWinner:
      return StoreClass::WordWidthSafe;
    case StaleOrEarlyRead:
    case LateStore:
      return StoreClass::MissingSync;
    case LostUpdate:
    case DoubleClaim:
    case PlainAgainstAtomic:
    case NarrowScope:
    case PeekBeforeAtomic:
      return StoreClass::NeedsAtomic;
    case BitFieldUnit:
    case PartialUpdate:
    case WriteBack:
    case SplitStore:
    case MixedWidths:
      return StoreClass::SubWordHazard;
    case DivergentBarrier:
      break;
  }
  return StoreClass::Undecided;
}

Level levelOf(const Conflict& conflict) {
  if (conflict.hazard == Hazard::SameValue || conflict.hazard == Hazard::PeekBeforeAtomic ||
      conflict.keptApartByData || conflict.excuse != Excuse::None) {
    return Level::Note;
  }
  const bool capped =
      conflict.hazard == Hazard::ArbitraryWinner || conflict.certainty != Certainty::Certain;
  return capped ? Level::Warning : Level::Error;
}

}  // namespace crl
