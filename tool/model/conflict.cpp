#include "model/conflict.h"

namespace crl {

Rule ruleOf(Hazard hazard) {
  if (hazard == Hazard::SameValue) return Rule::BenignSameValue;
  if (hazard == Hazard::ArbitraryWinner) return Rule::WordWidthSafe;
  if (hazard <= Hazard::LateStore) return Rule::MissingSync;
  if (hazard <= Hazard::PeekBeforeAtomic) return Rule::NeedsAtomic;
  return hazard == Hazard::DivergentBarrier ? Rule::DivergentBarrier : Rule::SubWordHazard;
}

StoreClass classOf(Hazard hazard) {
  static constexpr std::array kClasses = {StoreClass::BenignSameValue, StoreClass::WordWidthSafe,
                                          StoreClass::MissingSync,     StoreClass::NeedsAtomic,
                                          StoreClass::SubWordHazard,   StoreClass::Undecided};
  return kClasses[static_cast<std::size_t>(ruleOf(hazard))];
}

Level levelOf(const Conflict& conflict) {
  if (conflict.hazard == Hazard::SameValue || conflict.hazard == Hazard::PeekBeforeAtomic ||
      conflict.keptApartByData) {
    return Level::Note;
  }
  const bool capped =
      conflict.hazard == Hazard::ArbitraryWinner || conflict.certainty != Certainty::Certain;
  return capped ? Level::Warning : Level::Error;
}

}  // namespace crl
