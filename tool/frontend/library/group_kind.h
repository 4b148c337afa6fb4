#pragma once

#include "frontend/library/library_call.h"

namespace crl {

/// Which threads a cooperative group holds.
struct ThreadGroup {
  enum Kind : std::uint8_t {
    Unknown,
    Lanes,      ///< Some lanes of one warp.
    Coalesced,  ///< The lanes that happen to run together.
    Tile,
    Block,
    Cluster,
    Grid
  };

  Kind kind = Unknown;
  std::int64_t size = 0;    ///< Of a tile.
  std::int64_t parent = 0;  ///< The size of the tile that this one was cut from; 0 for the block.

  /// The value of a group's object. A type such as `thread_group` does not say what it holds.
  Term encoded(TermPool& pool) const;
  static ThreadGroup ofType(clang::QualType type);
  static ThreadGroup of(SymbolicThread& thread, const Operand& group);
  /// The group of a method, or the first argument of a function.
  static ThreadGroup of(LibraryCall& call);

  /// The thread's rank, and the number of threads.
  Term rank(LibraryCall& call) const;
  Term count(LibraryCall& call) const;
  void synchronise(LibraryCall& call) const;
};

inline constexpr const char* kFormedAtRunTime = "a group that is formed at run time";

}  // namespace crl
