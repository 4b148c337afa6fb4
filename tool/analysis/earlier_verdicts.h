#pragma once

#include <map>
#include <set>

#include "model/conflict.h"

namespace crl {

/// An alarm comes before any note, whatever their classes.
using Severity = std::tuple<bool, StoreClass, Level>;
Severity severityOf(const Conflict& conflict);

/// What earlier launches of a kernel have shown of its stores. Its report keeps the worst verdict
/// on each, so later launches need not find that again.
class EarlierVerdicts {
 public:
  using Place = std::pair<Location, std::vector<Location>>;
  /// The other access's place, and what else decides the class of a conflict with it.
  using AccessPair = std::tuple<Place, bool, std::int64_t, std::int64_t, Shape, Shape>;

  struct Store {
    std::optional<std::string> undecidedBecause;
    std::optional<Severity> reported;
    std::set<AccessPair> certainRaces;
  };

  Store& of(const KernelModel& model, int site) { return stores_[placeOf(model, site)]; }
  static AccessPair pairOf(const KernelModel& model, const Access& store, const Access& other);

 private:
  static Place placeOf(const KernelModel& model, int site);

  std::map<Place, Store> stores_;
};

}  // namespace crl
