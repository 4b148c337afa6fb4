#pragma once

#include <cstdint>
#include <set>

#include "project/scanning/name_graph.h"
#include "project/setup/architecture.h"

namespace crl {

/// One pass of nvcc over a unit: for an architecture or, with none, for the host.
using PassTarget = std::optional<Architecture>;

/// The questions that some code asks about its target. It is the same code for two targets that
/// answer them all alike.
class ArchitectureTests {
 public:
  /// Whether a text may ask any.
  static bool mayBeIn(llvm::StringRef text);

  ArchitectureTests() = default;
  /// Those in a node's own words. A use of the macros' value as such asks "which one?".
  ArchitectureTests(const NameGraph::Node& node, const NameGraph& graph);

  bool empty() const { return tests_.empty(); }
  void add(const ArchitectureTests& other) {
    tests_.insert(other.tests_.begin(), other.tests_.end());
  }
  /// Without those of `__CUDA_ARCH_LIST__`, which is the same in all passes of one build.
  ArchitectureTests withinBuild() const;
  /// Only the comparisons of `__CUDA_ARCH_LIST__`.
  ArchitectureTests comparingBuilds() const;
  /// Takes code that computes with the build's list to ask whether that reaches `least`.
  ArchitectureTests askingForBuildsFrom(Architecture least) const;

  bool tellApart(PassTarget a, PassTarget b) const;

 private:
  struct Test {
    std::string macro;
    std::string comparison;  ///< Of the macro with `operand`. Empty: its value counts.
    std::int64_t operand = 0;

    auto operator<=>(const Test&) const = default;
  };

  static std::int64_t answer(const Test& test, PassTarget target);

  std::set<Test> tests_;
};

}  // namespace crl
