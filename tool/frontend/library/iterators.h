#pragma once

#include "frontend/library/library_call.h"

// Thrust's pointers, iterators, references and tuples. Their values have the library's own layout.

namespace crl {

enum class IteratorKind : std::uint8_t {
  None,
  Pointer,
  Counting,
  Constant,
  Discard,
  Reverse,
  Permutation,
  Transform,
  Zip,
};

/// `None` also where the iterator is built on one that is not known.
IteratorKind iteratorKindOf(clang::QualType type);
/// What a pointer of C++'s or of Thrust's points to.
clang::QualType pointeeOf(clang::QualType pointer);
/// A proxy for one element of the device's memory, which holds its address.
bool isThrustReference(clang::QualType type);

/// Where a member lies in its object.
struct Member {
  std::int64_t offset = 0;
  clang::QualType type;

  /// `object` must have been read.
  Operand of(const SymbolicThread& thread, const Operand& object) const;
};

/// The elements of one of libcu++'s tuples; none for any other type.
llvm::SmallVector<Member, 4> tupleElements(const SymbolicThread& thread, clang::QualType tuple);

/// What an iterator is made of: those of a zip; else the one that it adapts, and then the elements
/// of a permutation, the function of a transform, or the value of a constant.
llvm::SmallVector<Member, 4> partsOfIterator(const SymbolicThread& thread,
                                             clang::QualType iterator);

// These take iterators that have been read, and whose kind is known.

Operand advanced(SymbolicThread& thread, Operand iterator, Term steps);
/// Null unless both lie in one sequence.
Term distance(SymbolicThread& thread, const Operand& first, const Operand& last);

/// Makes, moves and compares iterators, and reads and writes through references. None for any
/// other call.
std::optional<Operand> callIteratorFunction(LibraryCall& call);

}  // namespace crl
