#pragma once

#include "model/conflict.h"

namespace crl {

/// A conflict together with the source text of its accesses, each in quotes.
struct Subject {
  const Conflict& conflict;
  std::string store;  ///< Or the barrier's call.
  std::string other;
  std::string lines;  ///< "lines 3 and 8", where the two stand on different ones.
};

struct Wording {
  std::string message;  ///< Which threads meet where, and what goes wrong.
  std::string remedy;
};

inline std::string quoted(const std::string& text) { return "'" + text + "'"; }

// Phrases that several rules use. Each is empty where it does not apply.

/// To go after a message.
std::string cannotTear(const Conflict& conflict);
/// How to complete the hand-off between the two threads.
std::string handoffRemedy(const Conflict& conflict);

}  // namespace crl
