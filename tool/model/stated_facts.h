#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/gpu.h"
#include "model/location.h"

// What users state of their kernels, on the command line or in a project file.

namespace crl {

/// It fills in what a launch leaves open. A launch that shows another shape is analysed with both.
struct StatedShape {
  std::optional<Dim3> block;
  std::optional<Dim3> grid;
  bool overrules = false;  ///< For the second of those two analyses.
};

/// An expression of C over the integers. A condition is 0 or 1, and any other number holds.
struct Formula {
  enum class Kind : std::uint8_t {
    Number,
    Name,  ///< As the kernel writes it: "n", "params.width", "sizes[0]" or "blockDim.x".
    Not,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    BitAnd,
    Less,
    LessOrEqual,
    Equal,
    NotEqual,
    And,
    Or,
  };

  Kind kind = Kind::Number;
  std::int64_t number = 0;
  std::string name;
  std::vector<Formula> operands;  ///< One for `Not`, and two for the operators after it.
};

/// One item of a project file, as it is written.
struct Statement {
  Location location;
  std::string text;
};

struct StatedRelation {
  Statement statement;
  Formula condition;
};

/// Pointers are named as the kernel writes them: "members" or "params.members".
struct StatedKernel {
  StatedShape shape;
  std::vector<StatedRelation> relations;  ///< `assume`: each holds at every launch.
  std::vector<Statement> uniqueTables;    ///< `no-duplicates`: pointers to tables of indices.
  /// `may-alias`: groups of two or more pointers that may be equal.
  std::vector<std::vector<Statement>> aliases;
  std::vector<Statement> instances;  ///< `instances`: template arguments, such as "float, 128".
};

}  // namespace crl
