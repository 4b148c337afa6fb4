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

}  // namespace crl::executor
