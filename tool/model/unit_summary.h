#pragma once

#include <set>
#include <string>
#include <vector>

#include "model/location.h"
#include "model/term.h"

// What the units of a program tell each other. A function goes by its signature: its qualified
// name and the types of its parameters.

namespace crl {

/// One node of a term, outside any pool. Its operands come before it in their list.
struct PortableNode {
  enum Leaf : std::uint8_t {
    kNone,
    kInput,     ///< A number that the program gets from outside.
    kResult,    ///< The same, from a call.
    kDerived,   ///< One that was computed in ways that were not followed.
    kBuffer,    ///< The address of an object.
    kArgument,  ///< Of the function that makes the call: number `value`, from `offset` on.
    kPointee,   ///< The same, read as a pointer.
  };
  Leaf leaf = kNone;
  Op op = Op::Constant;
  std::int64_t value = 0;
  std::vector<int> operands;
  std::vector<std::int64_t> coefficients;
  Interval range;
  std::int64_t offset = 0;
  std::int64_t size = 0;  ///< Of a part of an argument; 0 for all of it.
};

struct PortableCell {
  std::int64_t offset = 0;
  std::int64_t size = 0;
  int node = 0;
};

struct PortableValue {
  std::vector<PortableCell> cells;
  std::vector<PortableCell> pointee;  ///< What the caller has stored in a structure behind it.
};

/// A call of a function, or a launch of a kernel, that another unit defines.
struct ForeignCall {
  std::string callee;
  std::string caller;  ///< The function whose arguments its terms name, if other units can call it.
  Location location;
  std::vector<PortableNode> nodes;       ///< None for a use that was not followed.
  std::vector<PortableValue> arguments;  ///< Those of a launch end with its grid and its block.
  int path = 0;
  bool needsCaller = false;  ///< Without a call of `caller` from another unit, it is not made.
  bool passesAliases = false;
  bool passesNumbers = false;  ///< Constants, or numbers that are tied to each other.
};

/// A kernel, a function that leads to a launch, or a device function, that other units can use.
struct Export {
  std::string name;
  std::string signature;
  // What its callers could show that would change a verdict.
  bool needsAliases = false;
  bool needsNumbers = false;
  std::set<std::string> kernels;  ///< The names of those that it leads to.
};

struct UnitSummary {
  std::vector<Export> exports;
  std::set<std::string> imports;      ///< What it uses and does not define.
  std::vector<Export> deviceImports;  ///< The device functions among those.
  std::vector<Export> streamImports;  ///< Those that its work on several streams may go through.
  std::vector<ForeignCall> calls;
};

/// What a unit is told of the others.
struct Linkage {
  /// If there are any, the unit is not analysed, but only asked for its calls of these.
  std::vector<Export> wanted;
  std::vector<ForeignCall> calls;  ///< Of its exports, and of the functions that make those calls.
  std::set<std::string> kernels;   ///< If there are any, only those of these names are analysed.
  bool wantsOnlyStreams = false;   ///< Only the kernels that race between streams are analysed.
};

}  // namespace crl
