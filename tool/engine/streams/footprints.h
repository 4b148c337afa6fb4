#pragma once

#include <deque>

#include "engine/streams/trace.h"
#include "frontend/thread/symbolic_thread.h"

namespace crl {

/// The accesses that one statement of a step makes to one buffer. Its terms are in the pool of its
/// `Footprints`, and hold variables of their own for threads, iterations and bytes.
struct Region {
  Term buffer;  ///< In the host's run.
  Term start;   ///< The offset of the pointer that the host gave the step.
  Term offset;
  std::int64_t width = 1;
  Term guard;
  Term isEarly;  ///< No wait for the kernel before it has come first.
  bool writes = false;
  Term length;  ///< In bytes, where it is one run of them.
  bool isAtomic = false;
  bool isForHost = false;    ///< An atomic of the system's scope, which is meant to meet the host.
  std::string name;          ///< Of the buffer, as the step knows it.
  std::optional<Site> site;  ///< In a kernel.
};

struct Footprint {
  std::vector<Region> regions;
  bool mayWait = true;  ///< For the kernel before it, if it is a dependent launch.
};

/// Finds the bytes that the steps of a trace touch, in terms that a solver can be asked about. A
/// kernel is run when its footprint is first asked for.
class Footprints {
 public:
  /// Gives the instance of the device's pass for a kernel of the host's, or null.
  using OnDevice = llvm::function_ref<const clang::FunctionDecl*(const clang::FunctionDecl&)>;

  Footprints(const ParsedUnit& unit, SymbolicThread& host, OnDevice onDevice)
      : unit_(unit), host_(host), onDevice_(onDevice) {}

  const Footprint& of(const Step& step);
  /// A term of the host's run. All that it does not compute becomes a parameter.
  Term import(Term term);

  std::size_t stepsRun = 0;  ///< In kernels.

 private:
  void addSpan(const ByteRange& span, Footprint& footprint);
  void addLaunch(const Launch& launch, Footprint& footprint);
  /// Adds `region`, whose offset is from `pointer` on, for each buffer that this may lead to.
  void add(Term pointer, const Region& region, Footprint& footprint);

  const ParsedUnit& unit_;
  SymbolicThread& host_;
  OnDevice onDevice_;
  TermPool pool_;
  std::deque<KernelModel> models_;  ///< They own the symbols of threads and of loads.
  llvm::DenseMap<Term, Term> imports_;
  std::map<const Step*, Footprint> footprints_;
};

}  // namespace crl
