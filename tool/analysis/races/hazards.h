#pragma once

#include "analysis/races/dependence.h"
#include "analysis/races/race_queries.h"

namespace crl {

/// What one pair of accesses means for the first, a store.
struct PairVerdict {
  RaceEvidence race;
  Hazard hazard = Hazard::SameValue;  ///< If they do meet.
  bool keptApartByData = false;
  bool isHarmless = false;  ///< If they may meet, it is with the same value.
  Excuse excuse = Excuse::None;
};

/// Tells which kind of conflict two accesses have, by the table of classes and its edges.
class Hazards {
 public:
  Hazards(const KernelModel& model, const std::vector<Dependence>& dependences, Solver& solver)
      : model_(model), dependences_(dependences), solver_(solver) {}

  /// Whether the two cannot conflict even where they meet.
  bool areCompatible(const Access& store, const Access& other, bool inOneBlock) const;
  PairVerdict judge(const Access& store, const Access& other, RaceQueries& queries,
                    Assumptions& used);

  const Dependence& dependenceOf(const Access& access) const {
    return dependences_[&access - model_.accesses.data()];
  }

 private:
  PairVerdict judgeStores(const Access& store, const Access& other, RaceQueries& queries,
                          Assumptions& used);
  bool storesWhatItLoaded(const Access& store) const;
  std::optional<Hazard> widening(const Access& store) const;
  Hazard hazardOfDifferentValues(const Access& store, const Access& other);
  PairVerdict judgeRead(const Access& store, const Access& read, RaceQueries& queries,
                        Assumptions& used);
  void excuse(PairVerdict& judgement, const Access& store, const Access& read,
              RaceQueries& queries);
  bool isMemberUpdate(const Access& store, const Access& other, RaceQueries& queries) const;
  bool isKeptApartByData(const PairVerdict& judgement, const Access& store, const Access& other,
                         RaceQueries& queries) const;

  const KernelModel& model_;
  const std::vector<Dependence>& dependences_;
  Solver& solver_;
  llvm::DenseMap<const Access*, Term> matters_;  ///< Where the result of a read does.
};

}  // namespace crl
