#include "analysis/earlier_verdicts.h"

namespace crl {

Severity severityOf(const Conflict& conflict) {
  const Level level = levelOf(conflict);
  return {level != Level::Note, classOf(conflict.hazard), level};
}

EarlierVerdicts::Place EarlierVerdicts::placeOf(const KernelModel& model, int site) {
  return {model.sites[site].location, model.sites[site].via};
}

EarlierVerdicts::AccessPair EarlierVerdicts::pairOf(const KernelModel& model, const Access& store,
                                                    const Access& other) {
  return {
      placeOf(model, other.site), other.writes, store.width, other.width, store.shape, other.shape};
}

}  // namespace crl
