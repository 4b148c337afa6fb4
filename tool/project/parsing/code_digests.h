#pragma once

#include "model/location.h"
#include "project/scanning/name_graph.h"

namespace crl {

/// Tells whether an edit can bear on a kernel, from the text alone. It errs towards yes: all text
/// counts but comments, other kernels, and host functions that have no part in its launches.
class CodeDigests {
 public:
  explicit CodeDigests(const NameGraph& graph);

  /// Given where a kernel and its launches are written. It also changes when their code moves,
  /// since reports name lines.
  std::uint64_t of(llvm::ArrayRef<Location> places) const;

 private:
  /// A function that can be left out, or the text between two of those.
  struct Stretch {
    std::optional<unsigned> function;
    std::uint64_t digest = 0;
  };

  void addFile(const std::string& path, const NameGraph::File& file);

  const NameGraph& graph_;
  std::vector<Stretch> stretches_;
  std::vector<std::uint64_t> placed_;  ///< By node: a digest of its text and its position.
  NameGraph::Nodes indispensable_;     ///< What counts for every kernel.
};

}  // namespace crl
