#pragma once

#include "model/finding.h"
#include "model/kernel_model.h"

namespace crl {

inline constexpr const char* kStreamRace = "stream-race";

/// Two operations of the host's that touch one byte, with nothing to order them.
struct StreamRace {
  enum class Queue : std::uint8_t { Host, Legacy, PerThread, Blocking, NonBlocking, Given, Node };

  struct Side {
    std::string subject;  ///< Such as "the copy".
    Site site;
    std::optional<Site> access;  ///< In its kernel.
    bool writes = false;
    bool frees = false;
    Queue queue = Queue::Host;
    std::string stream;  ///< As written, if it is.
  };

  Side earlier;
  Side later;
  std::string buffer;
  std::int64_t byte = 0;
  std::vector<NamedValue> arguments;  ///< Of the host's function, with which it happens.
  bool dependsOnData = false;
  bool isStaged = false;  ///< The earlier one copies into memory that is not known to be pinned.
  bool isDependentLaunch = false;
};

Finding findingOf(const StreamRace& race);
/// For a dependent launch that never waits, where the kernel before it is out of sight.
Finding findingOfUnseenWork(const StreamRace& race);

}  // namespace crl
