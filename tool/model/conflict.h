#pragma once

#include "model/finding.h"
#include "model/kernel_model.h"

namespace crl {

/// What goes wrong, or does not, where two threads meet. A rule reports some of them.
enum class Hazard : std::uint8_t {
  SameValue,
  ArbitraryWinner,
  StaleOrEarlyRead,
  LateStore,
  LostUpdate,
  DoubleClaim,
  PlainAgainstAtomic,
  NarrowScope,
  PeekBeforeAtomic,
  BitFieldUnit,
  PartialUpdate,
  WriteBack,
  SplitStore,
  MixedWidths,
  DivergentBarrier,
};

StoreClass classOf(Hazard hazard);

/// How close the two threads have to be for the conflict.
enum class Distance : std::uint8_t { SameThread, SameWarp, SameBlock, OtherBlock };

/// The part of a hand-off between the two threads that is lacking.
enum class MissingHalf : std::uint8_t { None, Release, Acquire, Both, Wait, Coherence };

/// Why a store that meets a read changes no result.
enum class Excuse : std::uint8_t { None, UnusedRead, ThroughShuffle };

/// What the analysis has found out about mending a conflict, or about ruling it out.
struct Advice {
  enum class Mend : std::uint8_t {
    Unknown,
    Barrier,  ///< One before each of `statements` clears it, and does not diverge.
    WarpBarrier,
    Restructure,  ///< No barrier between two statements does that.
  };
  Mend mend = Mend::Unknown;
  std::vector<int> statements;   ///< Sites.
  std::string table;             ///< The array from which the store loads its index.
  bool needsDuplicates = false;  ///< There is no conflict if `table` has none.
  std::string relation;          ///< A condition on arguments, in C, that rules it out.
};

/// Two accesses that conflict, or a barrier that a thread skips.
struct Conflict {
  Hazard hazard = Hazard::SameValue;
  const Access* store = nullptr;
  const Access* other = nullptr;
  const Sync* barrier = nullptr;
  Certainty certainty = Certainty::Certain;
  bool keptApartByData = false;  ///< Correct programs commonly rely on their data here.
  bool acrossIterations = false;
  bool hasChangedFlag = false;  ///< The store's branch also raises a flag, as a relaxation does.
  Distance distance = Distance::SameBlock;
  MissingHalf missingHalf = MissingHalf::None;
  Witness witness;
  Excuse excuse = Excuse::None;
  Advice advice;
};

struct StoreVerdict {
  int site = -1;
  StoreClass storeClass = StoreClass::RaceFree;
  std::string reason;                ///< Why it is undecided.
  Assumptions assumptions;           ///< Those that cleared any of its pairs.
  std::optional<Conflict> conflict;  ///< The worst one.
};

/// Points into the model that it was made from.
struct KernelVerdict {
  std::vector<StoreVerdict> stores;
  std::vector<Conflict> divergentBarriers;
  /// The barriers that may diverge, each with what keeps that from being decided.
  std::vector<std::pair<const Sync*, std::string>> undecidedBarriers;
  Assumptions assumptions;
  std::string passedLimit;  ///< The limit of the whole launch that left stores undecided, if any.
  std::vector<const StatedFact*> contradicted;
};

Level levelOf(const Conflict& conflict);

}  // namespace crl
