#pragma once

#include "engine/streams/stream_code.h"
#include "engine/streams/trace.h"
#include "frontend/interpreter/run_observer.h"

namespace crl {

/// Turns a run of the host into a trace. Calls of the runtime succeed. Loops that use streams are
/// unrolled for a few iterations, so the trace holds real runs, though not all of them. The parts
/// are in the files that are named below.
class Tracer : public RunObserver {
 public:
  Tracer(SymbolicThread& thread, StreamCode& code);

  /// The streams and events that these lead to are given, and each is one of its own.
  void noteEntry(const clang::FunctionDecl& function, llvm::ArrayRef<Value> arguments);
  void noteLaunch(Launch launch);

  std::optional<Operand> callLibrary(LibraryCall& call) override;
  void noteUnknownCall(LibraryCall& call) override;
  void noteAccess(const Operand& place, bool writes) override;
  bool runLoop(const clang::Stmt& statement, const LoopCode& code) override;
  bool followsOneThread() const override { return true; }

  Trace trace;
  std::size_t stepsInReserve = 0;  ///< The run gets them once it lets work overlap.

 private:
  // tracer.cpp
  /// Adds `step` here, under its own guard if it has one.
  void add(Step step);
  /// Adds it once for each stream that `handle` may be.
  void queue(const Step& step, Term handle);
  void waitForAll() { add({.kind = Step::kWaitAll}); }
  Step workAt(const clang::Expr* call, std::string subject);
  void addBuffersOf(const Launch& launch, Step& step);
  bool mayFollowUnseenWork(Term handle) const;
  void skipRestOfLoop(const LoopCode& code);
  void accessOnHost(const clang::Expr* source, const ByteRange& span);
  /// Calls `use` with each value of a handle and its condition. False if one is not known.
  bool forEachHandle(Term handle, llvm::function_ref<void(Term, Term)> use);
  Term newHandle();
  /// An argument that is a stream, or else the default stream.
  Term streamIn(LibraryCall& call, Step& step);
  static void setResult(LibraryCall& call, std::size_t index, Term value);
  MemoryKind kindOf(Term pointer) const;
  Term allocate(Buffer buffer);

  // runtime_calls.cpp
  /// False for a call that has no model, and may wait for anything.
  bool callRuntime(LibraryCall& call, llvm::StringRef name);
  bool manageMemory(LibraryCall& call, llvm::StringRef name);
  bool transfer(LibraryCall& call, llvm::StringRef name);
  bool synchronise(LibraryCall& call, llvm::StringRef name);
  void runHostFunction(LibraryCall& call);
  /// Makes the host wait for the stream or the event of the first argument.
  void await(LibraryCall& call, bool isEvent, Term condition);

  // graphs.cpp
  bool useGraph(LibraryCall& call, llvm::StringRef name);
  /// Starts the node that the call adds, after those that it depends on.
  void addNode(LibraryCall& call);
  void addToNode(Step work);
  /// The order within this graph is no longer in sight.
  void forgetOrder(Term graph);

  // library_calls.cpp
  std::optional<Operand> copyFromThrust(LibraryCall& call);
  std::optional<Operand> callAlgorithm(LibraryCall& call);
  std::optional<Operand> callOnBytes(LibraryCall& call);

  SymbolicThread& thread_;
  Run& run_;
  StreamCode& code_;
  int defaultStream_;
  std::int64_t handles_ = 0;
  llvm::DenseMap<Term, int> streams_;  ///< By handle.
  llvm::DenseSet<Term> given_;         ///< The addresses and handles that come from the caller.
  llvm::DenseSet<Term> shared_;        ///< The buffers that work has been given.
  int graph_ = 0;                      ///< The capture that is going on.
  llvm::DenseMap<Term, std::vector<Step>> graphs_;  ///< Their work, by handle.
  /// A node is a stream of its own, in a capture of its graph.
  struct Node {
    Term handle;
    Term graph;
  };
  std::optional<Node> node_;  ///< The last that was added.
  llvm::DenseSet<Term> unorderedGraphs_;
  Term callbackStream_;      ///< Set while a host function runs as a task of a stream.
  std::int64_t copies_ = 1;  ///< How often the enclosing loops repeat the code that runs.
  bool skips_ = false;       ///< The rest of a loop is running, and adds no steps.
  bool hasSkippedOrder_ = false;
};

}  // namespace crl
