#pragma once

#include "frontend/library/library_call.h"

namespace crl {

/// Watches a run of the interpreter, and may take over its calls and its loops.
class RunObserver {
 public:
  RunObserver() = default;
  RunObserver(const RunObserver&) = delete;
  RunObserver& operator=(const RunObserver&) = delete;
  virtual ~RunObserver() = default;

  /// A call of a library's function is about to run. A result takes its place.
  virtual std::optional<Operand> callLibrary(LibraryCall& /*call*/) { return std::nullopt; }
  /// A call is not followed.
  virtual void noteUnknownCall(LibraryCall& /*call*/) {}
  /// The code reads or writes `place`.
  virtual void noteAccess(const Operand& /*place*/, bool /*writes*/) {}
  virtual void noteAssembly(const clang::GCCAsmStmt& /*statement*/) {}
  /// False leaves the loop to the interpreter.
  virtual bool runLoop(const clang::Stmt& /*statement*/, const LoopCode& /*code*/) { return false; }
  /// Whether the run follows one thread of the host step by step. It then runs destructors and
  /// keeps what `new` makes, and leaves out the code that runs at other times.
  virtual bool followsOneThread() const { return false; }
};

}  // namespace crl
