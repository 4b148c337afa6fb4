#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/gpu.h"
#include "model/location.h"
#include "model/store_class.h"

namespace crl {

struct WitnessThread {
  Dim3 thread{};
  Dim3 block{};
  std::string action;  ///< A phrase to follow the thread's name, such as "writes 'bins[0]'".
};

struct NamedValue {
  std::string name;
  std::int64_t value = 0;
};

/// One launch in which the finding happens.
struct Witness {
  WitnessThread first;   ///< Runs the finding's own statement.
  WitnessThread second;  ///< Runs the other access, or skips the barrier.
  Dim3 blockDim{};
  Dim3 gridDim{};
  std::vector<NamedValue> arguments;
  std::string element;  ///< Where the threads meet, such as "bins[0]". Empty for a barrier.
};

/// "thread 3 of block (0, 1) writes 'a[0]'"
std::string describe(const WitnessThread& thread, const Witness& witness);
/// "4 blocks of 16x16 threads, n = 3"
std::string describeLaunch(const Witness& witness);

/// Replaces a range of one file.
struct Edit {
  Location range;
  std::string replacement;
};

struct Fix {
  std::string description;
  std::vector<Edit> edits;  ///< All in one file. An empty range inserts.
  /// Why it may be the wrong mend, as a clause. Only --unsafe-fixes applies a fix that has one.
  std::string doubt;
  unsigned leastArchitecture = 0;  ///< 60 if the new code needs sm_60.
};

/// A remark that follows a finding, as a compiler's notes do.
struct Note {
  Location location;
  std::string message;
};

/// A racing store, or a divergent barrier, at the statement that makes it. Baselines, fingerprints
/// and comments know a finding by these, wherever it is shown and whatever it is merged with.
struct Occurrence {
  std::string rule;
  std::string kernel;  ///< Empty for that of its finding.
  Location location;
  std::vector<Location> via;

  auto operator<=>(const Occurrence&) const = default;
};

/// What to add to a kernel's entry in the project file, such as "no-duplicates" and "members".
struct FactHint {
  std::string key;
  std::string item;
};

struct Finding {
  std::string rule;
  StoreClass harm = StoreClass::Undecided;  ///< What it makes of its store, if it has one.
  Level level = Level::Error;
  Certainty certainty = Certainty::Certain;
  std::string kernel;
  Location location;
  std::string message;
  std::optional<Location> other;  ///< The conflicting access.
  std::vector<Location> via;      ///< The calls from the kernel down to `location`.
  Witness witness;
  std::vector<Note> notes;  ///< The witness in words, the other access, the launch and the remedy.
  std::optional<Fix> fix;
  /// All that it stands for, the one that it describes first. Empty if that is just its own place.
  std::vector<Occurrence> occurrences;
  std::optional<FactHint> hint;  ///< A fact that would clear it. Reports word it as a note.
};

}  // namespace crl
