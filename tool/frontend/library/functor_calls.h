#pragma once

#include "frontend/library/library_call.h"

// How the algorithms of Thrust, CUB and Kokkos call the user's functors.

namespace crl {

/// What the call of number `i` gets for one parameter.
struct FunctorArgument {
  enum Kind : std::uint8_t {
    kElement,  ///< `operand[i]`
    kIndex,    ///< `operand + i`, along `axis`.
    kData,     ///< Any value, as a comparison or a reduction gets.
    kOwn,      ///< An object of its own: a tag, a team's handle, or a partial result.
    kTrue,
  };
  Kind kind = kData;
  Operand operand;  ///< Has been read. Only the first two kinds have one.
  int axis = 0;
};

/// The calls that one run of an algorithm makes of one functor.
struct FunctorCalls {
  const clang::Expr* call = nullptr;
  const clang::FunctionDecl* method = nullptr;
  Operand functor;
  std::vector<FunctorArgument> arguments;
  std::optional<Operand> output;  ///< An iterator that takes the results.
  Axes counts;                    ///< Null where the count is not known.
  Value team;                     ///< A dim3, where a block of threads makes each call together.
  bool isSelective = false;       ///< The contents of memory decide which calls are made.

  /// The functor, the arguments' operands and the output.
  llvm::SmallVector<Operand*, 4> inputs();
};

/// The functors that `call` runs on the device, as far as they are understood. In device code they
/// run in a loop, and only an algorithm that does nothing else has any.
std::vector<FunctorCalls> functorCallsOf(LibraryCall& call);

/// By its name, a parameter of an algorithm that takes results.
bool isOutput(const clang::ParmVarDecl& parameter);
/// How many elements an algorithm of Thrust's or CUB's works on, or null.
Term elementCount(LibraryCall& algorithm);

/// The call operator of `functor` that takes `arguments`, with its body; or null.
const clang::FunctionDecl* callOperatorFor(SymbolicThread& thread, clang::QualType functor,
                                           llvm::ArrayRef<FunctorArgument> arguments,
                                           clang::QualType tag = {});
/// Whether `elementOf` can bind the elements of such an iterator to a parameter of this type.
bool canBind(SymbolicThread& thread, clang::QualType iterator, clang::QualType parameter);

// These run the functors of iterators through `call.invoke`.

/// `*iterator` as a `type`: a place where it is one.
std::optional<Operand> elementOf(LibraryCall& call, const Operand& iterator, clang::QualType type);
/// The arguments of the call with these numbers.
llvm::SmallVector<Operand, 4> argumentsAt(LibraryCall& call, const FunctorCalls& calls,
                                          const Axes& numbers);
/// `*iterator = value`
void storeElement(LibraryCall& call, const Operand& iterator, const Operand& value);

}  // namespace crl
