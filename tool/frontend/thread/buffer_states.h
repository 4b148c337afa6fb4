#pragma once

#include <llvm/ADT/MapVector.h>

#include "symbolic/memory.h"

namespace crl {

/// What the host's run shows of one buffer, or of one variable of the device, at a launch.
struct BufferStart {
  Term base;
  bool isTouched = false;  ///< Else it is as it was when the run began.
  Start start = Start::NotShown;
  Value contents;  ///< Constants, from `base` on.
  Value pointers;  ///< Those that the host has stored in a variable.
};

/// Follows what the host last did to each buffer of the device. A buffer's state is kept in a
/// variable of the run, so branches and loops treat it as any other.
class BufferStates {
 public:
  BufferStates(Run& run, Memory& memory) : run_(run), memory_(memory) {}

  /// The host copies or sets bytes. `contents` is empty unless they are known constants.
  void noteFill(StepKey key, Term pointer, const Value& contents);
  /// A call that is not followed can reach the buffer.
  void forget(Term pointer);
  /// The same for a pointer that may well lead to the host's own memory.
  void forgetIfFollowed(Term pointer);
  /// Code that is out of sight runs, and may clear any buffer.
  void forgetLeftovers();
  /// `kernel` is launched, and may write through `pointer`, which it knows as `name`.
  void noteLaunch(const void* kernel, const void* name, Term pointer);
  /// How such a launch finds the buffer. Nothing, if `pointer` may lead to several.
  std::optional<BufferStart> startFor(const void* kernel, const void* name, Term pointer);

 private:
  struct State {
    Start start = Start::NotShown;
    Value contents;
  };

  Term stateAt(StepKey key, State state);
  Term leftoverOf(const void* kernel, const void* name, Term offset);
  Term read(Term base);
  void write(Term base, Term state);

  Run& run_;
  Memory& memory_;
  llvm::MapVector<Term, int> variables_;  ///< By buffer.
  llvm::MapVector<Term, State> states_;
};

}  // namespace crl
