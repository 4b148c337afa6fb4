#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

// The small language of generated kernels. It shares no code with the analysis that it checks.

namespace crl::test {

using Number = std::int64_t;

struct Range {
  Number low = 0;
  Number high = 0;
};

/// Which threads are sure to agree on a value, or to take a branch together.
enum class Uniformity : std::uint8_t { Block, Warp, None };

enum class Operator : std::uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  BitAnd,
  BitOr,
  BitXor,
  Less,
  AtMost,
  Greater,
  Equal,
  Unequal,
  And,
  Or,
  LessUnsigned,
  Minimum,
  Maximum,
  Choose,
  LowByte,
  Input,  ///< An element of an array that nothing writes.
  Constant,
  Variable,
};

/// Of type `int`.
struct Expression {
  Operator op = Operator::Constant;
  std::vector<Expression> operands;
  Number value = 0;  ///< A constant, or a variable's number.
  Range range;
  Uniformity uniformity = Uniformity::Block;
};

/// The variables that every kernel has. Its own are numbered from `kFirstLocal`.
enum Builtin : std::uint8_t { kX, kY, kBlockX, kBlockY, kWidth, kN, kM, kFirstLocal };

/// Two in global memory, then two in shared memory. Their elements are `int`.
inline constexpr std::array kArrayNames = {"a", "b", "s", "r"};
inline constexpr int kFirstSharedArray = 2;
inline constexpr Number kArrayBytes = 8192;

enum class Action : std::uint8_t {
  Declare,
  Assign,
  Step,  ///< `variable op= operand`, held as `variable op operand`.
  If,
  Loop,
  Break,
  Continue,
  Return,
  SyncThreads,
  SyncWarp,
  Load,
  Store,
  Update,
  Atomic,
  BlockAtomic,
};

struct Statement {
  Action action = Action::Return;
  Expression value;   ///< Or the condition.
  int variable = -1;  ///< Receives the value. In a store, a loaded one that is added to it.
  int array = 0;
  int width = 4;
  Expression index;  ///< In units of `width`.
  std::vector<Statement> body;
  std::vector<Statement> otherwise;
  std::vector<Statement> starts;  ///< Of a loop's variables.
  std::vector<Statement> steps;
  int line = 0;
};

struct Kernel {
  std::string name;
  std::array<Number, 2> block{};
  std::array<Number, 2> grid{};
  /// Of `n` and `m`. The host passes a constant, or checks that its own argument is in range.
  std::array<Range, 2> arguments;
  int variableCount = kFirstLocal;
  std::vector<Statement> body;
};

/// Its barriers are uniform, and it has no undefined behaviour other than races.
Kernel generateKernel(std::uint64_t seed);

/// The kernel and its launch as CUDA, one access a line. Notes each statement's line.
std::string writeSource(Kernel& kernel, int firstLine);

}  // namespace crl::test
