#pragma once

#include <vector>

#include "executor/code/address.h"
#include "executor/code/effect.h"

// A kernel as the executor runs it: LLVM's instructions, NVVM's intrinsics and inline PTX, all
// turned into the code of one register machine.

namespace llvm {
class GlobalVariable;
class Instruction;
}  // namespace llvm

namespace crl::executor {

enum class Op : std::uint8_t {
  Move,
  Merge,   ///< A move at the end of a branch, whose value depends on which side was taken.
  Add,     ///< The most frequent case of `Pure`.
  Index,   ///< a + b * c, where b is signed. `index` is the extent of its array, or 0.
  Select,  ///< a ? b : c
  Pure,
  Test,    ///< Pure, but its operands act as bounds.
  Divide,  ///< A test whose b must not be 0.
  Vague,   ///< a, as a stand-in for a value that is not computed.
  Fetch,   ///< The texel that a names, which is number b of its row. `index` is its `ScalarKind`.
  ThreadRegister,
  BlockRegister,
  Alloca,   ///< a bytes
  Jump,     ///< To b.
  Branch,   ///< a ? b : c
  Join,     ///< The sides of a branch meet again.
  Iterate,  ///< Counts one more trip of a loop in `result`.
  Call,     ///< Of the function at a.
  Leave,    ///< The end of a function.
  Reach,    ///< A marked statement runs.
  Effect,
};

/// The special registers. Each of three dimensions is followed by its y and z.
enum ThreadRegister : std::uint8_t { kThreadIdx = 0, kLane = 3, kWarp, kThreadRegisters };
enum BlockRegister : std::uint8_t {
  kBlockDim = 0,
  kBlockIdx = 3,
  kGridDim = 6,
  kClusterDim = 9,
  kIdxInCluster = 12,
  kClusterIdx = 15,
  kClusterCount = 18,
  kClusterRank = 21,
  kClusterSize,
  kWorkspaceHigh,
  kWorkspaceLow,
  kBlockRegisters,
};

struct Instruction {
  Op op = Op::Move;
  Slot result = 0;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint32_t c = 0;
  std::uint32_t index = 0;  ///< Of its branch, loop, site, effect or special register.
  Operation operation;
};

struct Constant {
  Slot slot;
  std::uint64_t bits;
  bool isShared = false;  ///< An address that moves with the block's rank.
};

struct Function {
  std::uint32_t entry = 0;
  std::uint32_t slots = 0;
  std::vector<Constant> constants;
  std::vector<Slots> parameters;
  /// For each parameter, 0 unless it is a structure, which is passed as the address of a copy.
  std::vector<std::uint64_t> structureSizes;
};

struct Branch {
  static constexpr std::uint32_t kNever = ~0U;
  std::uint32_t at = 0;
  std::uint32_t join = kNever;  ///< Its immediate post-dominator.
  bool leavesIfTrue = false;    ///< Of one that is an exit of its loop.
};

struct Loop {
  bool affectsOthers = false;  ///< It accesses memory that they share, or synchronises.
  llvm::SmallVector<std::uint32_t, 2> exits;  ///< Branches.
  std::vector<std::uint32_t> sites;           ///< With those of its inner loops.
};

/// Where an effect comes from.
struct Site {
  const llvm::Instruction* origin = nullptr;
  std::uint32_t at = 0;
  bool hasLocation = false;  ///< Without one, it counts as the call of its function.
};

struct Variable {
  const llvm::GlobalVariable* global = nullptr;
  Address address = 0;
  std::int64_t size = 0;    ///< 0 for `extern __shared__`.
  std::vector<Part> parts;  ///< Of its initialiser, if it has one other than zeros.
  std::vector<std::uint64_t> values;
  bool isConstant = false;  ///< The host cannot change it.
};

struct Program {
  std::vector<Instruction> code;
  std::vector<Function> functions;  ///< The kernel comes first.
  std::vector<Effect> effects;      ///< Calls and returns keep their registers here too.
  std::vector<Branch> branches;
  std::vector<Loop> loops;
  std::vector<Site> sites;
  std::vector<Variable> sharedVariables;  ///< By address.
  std::vector<Variable> globalVariables;  ///< They are the first buffers.
  bool usesClusters = false;
  bool usesProxies = false;
};

}  // namespace crl::executor
