#pragma once

#include "frontend/thread/symbolic_thread.h"

namespace crl {

struct LibraryCall;

/// What a library function does to the thread that calls it. Returns the call's result.
using Effect = Operand (*)(LibraryCall& call);

struct LibraryEntry {
  Effect effect = nullptr;
  int variant = 0;  ///< A value of the enumeration that the effect names.
};

/// A call whose arguments have been evaluated. Those that bind to references are still places.
struct LibraryCall {
  SymbolicThread& thread;
  const clang::Expr* expression;
  const clang::FunctionDecl* callee;  ///< Null where a template leaves the call unresolved.
  std::string name;                   ///< Without its namespaces and class.
  std::optional<Operand> self;        ///< With the type that the user's code gave it.
  llvm::SmallVector<Operand, 4> arguments;
  clang::QualType type;  ///< Of the result.
  int variant = 0;
  /// Runs a call that the library makes of the user's code. It may be null.
  llvm::function_ref<Operand(LibraryCall)> invoke;

  StepKey key(unsigned ordinal = 0) const { return thread.run.keyOf(expression, ordinal + 8); }
  /// An argument's value; an unknown one if it is not there.
  Term term(std::size_t index) const;
  Operand pointee(std::size_t index) const;
  /// An argument that is a pointer, or a variable that the runtime's templates take by reference.
  Term addressIn(std::size_t index) const;
  /// Stores `value` on behalf of the call.
  void assign(const Operand& place, Term value) const {
    thread.store(place, thread.scalar(value, place.type).value, expression);
  }
  Operand result(Term value) const { return thread.scalar(value, type, expression); }
  Operand result(Value value) const {
    return {.type = type, .source = expression, .value = std::move(value)};
  }
  Operand nothing() const { return {.type = type, .source = expression}; }
  std::optional<std::int64_t> templateInteger(unsigned index) const;
};

/// The name of the enumerator that `argument` is, or an empty one.
llvm::StringRef enumeratorOf(const clang::TemplateArgument& argument);

}  // namespace crl
