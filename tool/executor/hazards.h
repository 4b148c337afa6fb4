#pragma once

#include "executor/gpu/outcome.h"
#include "model/conflict.h"

namespace crl::executor {

/// A race that a run has seen, from the side of one of its stores.
struct Clash {
  const Race* race = nullptr;
  bool isStoreLater = false;
  Hazard hazard = Hazard::SameValue;
  bool isUnclear = false;  ///< The run cannot tell whether it does harm.

  const Access& store() const { return isStoreLater ? race->later : race->earlier; }
  const Access& other() const { return isStoreLater ? race->earlier : race->later; }
  const ThreadId& storeThread() const {
    return isStoreLater ? race->laterThread : race->earlierThread;
  }
  const ThreadId& otherThread() const {
    return isStoreLater ? race->earlierThread : race->laterThread;
  }
};

/// By the table of classes. None for a race that the rules excuse.
std::optional<Clash> classify(const Race& race, bool isStoreLater, const Program& program);

/// Whether the address of an access adds an id or a loop's counter to what it has loaded.
bool walksSegment(const Access& access, const Program& program);

/// Whether a store's value comes from a read with the same kind of address, as in `a[k] += x`. A
/// scatter may also meet a place that its thread happens to have read.
bool updatesInPlace(const Access& store, const Program& program, const RunOutcome& outcome);

/// Whether an update adds a literal, or what the thread has loaded for itself. One that uses only
/// arguments and data at its own index is the kind that a list of members steers.
bool bringsContribution(const Access& update, const Program& program, const RunOutcome& outcome);

}  // namespace crl::executor
