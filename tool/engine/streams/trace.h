#pragma once

#include "frontend/interpreter/launch.h"

// What one thread of the host queues on streams, waits for and accesses, in its order. All terms
// are those of the host's run.

namespace crl {

struct Stream {
  enum Kind : std::uint8_t {
    kHost,  ///< The host's thread, as a stream that all others follow.
    kLegacy,
    kBlocking,
    kNonBlocking,
    kNode,   ///< Of a graph.
    kGiven,  ///< By code out of sight. It is taken to be a blocking stream of its own.
  };
  Kind kind = kBlocking;
  std::string name;  ///< Of the variable that it was created in.
};

// The numbers of the streams that are always there.
inline constexpr int kHostThread = 0;
inline constexpr int kLegacyStream = 1;
inline constexpr int kPerThreadStream = 2;

enum class MemoryKind : std::uint8_t { Unknown, Pageable, Pinned, Managed, Device, Pooled };

struct Buffer {
  MemoryKind kind = MemoryKind::Unknown;
  std::string name;
  Term bytes;  ///< Null where they are not known.
};

/// Bytes that a step reads or writes.
struct ByteRange {
  Term pointer;
  Term bytes;
  bool writes = false;
  const clang::Expr* source = nullptr;
  Term rows;  ///< If set, there are so many runs of `bytes`, each `pitch` after the last.
  Term pitch;
};

struct Step {
  enum Kind : std::uint8_t {
    kWork,
    kRecord,   ///< `event` captures the work of `stream`.
    kWait,     ///< `stream` waits for `event`.
    kDrain,    ///< The host waits for `stream`.
    kWaitAll,  ///< The host waits for the device, or runs code that may.
  };
  Kind kind = kWork;
  Term guard;
  int stream = kHostThread;
  Term event;
  int graph = 0;  ///< The capture that it belongs to. Nothing in a capture runs at that time.

  // Of work.
  int site = -1;
  std::string subject;  ///< Such as "the copy".
  const clang::Expr* streamSource = nullptr;
  llvm::SmallVector<ByteRange, 2> spans;
  std::vector<Launch> launches;  ///< Its kernel, or the functors that a library runs for it.
  Terms buffers;                 ///< Those that it may reach, with the device's variables.
  bool frees = false;
  bool mayBlock = false;  ///< The host has waited for it, if its memory is the host's.
  /// A copy that is over by now in practice, though no document says so. Only the host meets it.
  bool isOverInPractice = false;
};

struct Trace {
  std::vector<Stream> streams{{Stream::kHost}, {Stream::kLegacy}, {Stream::kBlocking}};
  llvm::DenseMap<Term, Buffer> buffers;  ///< By address.
  std::vector<Step> steps;
  /// The programmatic dependent launches that may follow a kernel out of sight.
  std::vector<Step> earlyLaunches;
};

}  // namespace crl
