#pragma once

#include "frontend/library/library_call.h"

namespace crl {

inline constexpr const char* kPrivateStorage = "PrivateStorage";

/// One of cub's block or warp collectives, as its template arguments describe it.
struct CubCollective {
  llvm::StringRef kind;       ///< Its class without `Block` or `Warp`, such as `Scan`.
  llvm::StringRef algorithm;  ///< The enumerator's name, if it takes one.
  bool isBlock = false;
  Dim3 extents{1, 1, 1};  ///< Of its block, or of its logical warp.
  std::int64_t items = 1;
  std::int64_t itemBytes = 1;
  std::int64_t bins = 0;
  bool isTimeSliced = false;

  /// Nothing for a class that is not modelled.
  static std::optional<CubCollective> of(const SymbolicThread& thread, clang::QualType type);

  std::int64_t threads() const { return extents[0] * extents[1] * extents[2]; }
  Group group() const;
  Term rank(SymbolicThread& thread) const;
};

/// Whether a scan asks a functor for its prefix.
bool hasCallback(const LibraryCall& call);

/// The value of a collective's object that works in `storage`.
Value cubObject(SymbolicThread& thread, const Operand& storage);

/// Records what a method does to its object's TempStorage, and the barriers that it holds.
void useCubStorage(LibraryCall& call, const CubCollective& collective);
/// The same for a method that is not modelled.
void touchCubStorage(LibraryCall& call);

}  // namespace crl
