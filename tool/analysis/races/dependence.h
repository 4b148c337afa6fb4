#pragma once

#include <vector>

#include "model/kernel_model.h"

namespace crl {

/// How an access relates to the reads of its own bytes, or to what its result is used for.
struct Dependence {
  // Of a store.
  bool keepsBits = false;           ///< It writes back bits that it read.
  bool valueFromOld = false;        ///< Its value depends on the bytes that it overwrites.
  bool guardedByOld = false;        ///< So does its guard, which encloses no barrier.
  bool isInitialised = false;       ///< The thread has filled those bytes itself before.
  bool readsBeforeBarrier = false;  ///< A barrier of the block lies between the read and it.
  bool isClaim = false;  ///< The test of the old value guards more than stores of a common value.
  bool raisesFlag = false;  ///< That test also guards a store of a constant elsewhere.

  /// The reads whose values reach its own through a shuffle, each with that shuffle's position.
  llvm::SmallVector<std::pair<const Access*, int>, 0> shuffledReads;

  // Of a plain read.
  const Access* ownStore = nullptr;  ///< The thread's own last store to these bytes, if it is sure.
  bool seedsCompareExchange = false;
  bool guardsOnlyAtomic = false;  ///< It decides whether to try an atomic on the same bytes.
  bool guardsOnlySameValue = false;
};

/// By access. Loads must not have been resolved yet.
std::vector<Dependence> dependencesOf(const KernelModel& model);

}  // namespace crl
