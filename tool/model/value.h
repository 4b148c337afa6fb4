#pragma once

#include <llvm/ADT/SmallVector.h>

#include "model/term.h"

namespace crl {

/// The bytes from `offset` on, as one term.
struct Cell {
  std::int64_t offset = 0;
  std::int64_t size = 0;
  Term term;

  std::int64_t end() const { return offset + size; }
  bool operator==(const Cell&) const = default;
};

/// A value of any type: sorted cells that do not overlap. Bytes between cells are undefined.
using Value = llvm::SmallVector<Cell, 1>;

inline Value scalarValue(Term term, std::int64_t size) { return {{0, size, term}}; }

/// `size` bytes of `whole`, from `offset` on.
Term partOf(Term whole, Term offset, std::int64_t size);
bool isPart(Term term);

/// `whole` with `size` bytes from `offset` on replaced by `part`.
Term updated(Term whole, Term offset, std::int64_t size, Term part);

/// The cells of `value` in a range of bytes, moved to offset 0 and cut to fit.
Value slice(const Value& value, std::int64_t offset, std::int64_t size);

/// Replaces a range of bytes.
void overwrite(Value& value, std::int64_t offset, std::int64_t size, const Value& with);

/// All of `value` as one term of `size` bytes.
Term pack(TermPool& pool, const Value& value, std::int64_t size);

/// Two values cut at the same places. A term is null where its value is undefined.
struct CellPair {
  std::int64_t offset;
  std::int64_t size;
  Term first;
  Term second;
};
llvm::SmallVector<CellPair, 4> align(const Value& first, const Value& second);

Value choose(Term condition, const Value& then, const Value& otherwise);

}  // namespace crl
