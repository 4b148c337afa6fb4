#pragma once

#include <map>

#include "executor/code/program.h"
#include "executor/gpu/taint.h"
#include "model/gpu.h"

namespace crl::executor {

/// The scalars of a type, so that invented memory holds numbers of the right kinds.
struct TypeLayout {
  struct Field {
    std::int64_t offset = 0;
    std::uint8_t size = 0;
    ScalarKind kind = ScalarKind::Integer;
    const TypeLayout* pointee = nullptr;
    std::string name;        ///< From the outermost type on, as in ".rows[1]".
    std::int64_t most = -1;  ///< The largest enumerator, if it is an enum.
  };
  std::int64_t size = 1;
  std::vector<Field> fields;  ///< By offset.
};

struct Piece {
  std::int64_t offset = 0;
  std::uint8_t size = 0;
  Word value;
};

struct Buffer {
  std::string name;
  const TypeLayout* element = nullptr;  ///< Null if nothing is known of it.
  std::vector<Piece> contents;          ///< As far as the host shows them.
};

/// How memory is invented where it is read before it is written.
struct MemoryFill {
  enum Kind : std::uint8_t { kRandom, kEqual, kSorted };
  Kind kind = kRandom;
  std::int64_t scale = 0;  ///< The largest random number, the common one, or the step.
  std::uint64_t seed = 0;  ///< Unless it is 0, sorted ones start at their step.
};

struct Dimensions {
  Dim3 extents{1, 1, 1};
  std::array<Taint, 3> taints{};

  std::int64_t count() const { return extents[0] * extents[1] * extents[2]; }
};

inline Dim3 coordinatesOf(std::int64_t rank, const Dim3& extents) {
  return {rank % extents[0], rank / extents[0] % extents[1], rank / extents[0] / extents[1]};
}

/// One concrete launch, and how to run it.
struct LaunchPlan {
  Dimensions grid;
  Dimensions block;
  Dim3 cluster{1, 1, 1};
  std::vector<Dim3> clusters;  ///< The first block of each one that runs.
  std::vector<std::vector<Piece>> arguments;
  std::vector<Buffer> buffers;  ///< By region. The program's variables come first.
  MemoryFill contents;
  /// The last thread goes first, and a test of a barrier succeeds as soon as it can.
  bool isReversed = false;
  /// The first threads that wait keep trying, and their time flies, so a bounded wait gives up.
  bool isImpatient = false;
  std::int64_t workLimit = 0;
};

}  // namespace crl::executor
