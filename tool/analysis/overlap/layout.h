#pragma once

#include <llvm/ADT/DenseSet.h>

#include "analysis/overlap/overlap.h"
#include "analysis/query/thread_pair.h"
#include "solver/solver.h"

namespace crl {

/// Tells which strides the layout assumption covers.
class Layout {
 public:
  Layout(const ThreadPair& pair, Solver& solver);

  /// The launches in which the code itself shows how large a stride is. The assumption holds unless
  /// a column leaves its row in one of them, so `false` means that it stands. Null where it does
  /// not apply at all. `guards` are the inequalities of both threads.
  Term doubtAbout(const StrideSplit& split, const Access& first, const Access& second,
                  llvm::ArrayRef<Term> guards);
  /// What a witness against the assumption has to keep to. A size from a member or a getter often
  /// holds whole packs of the elements that one thread takes, and a product of them whole tiles.
  Term witnessSizes(const StrideSplit& split, const Access& store,
                    llvm::ArrayRef<Term> guards) const;
  /// Where no launch is in sight, the other arguments of a column, such as a margin, fit in its
  /// row.
  Term marginsFit(const StrideSplit& split, int object, llvm::ArrayRef<Term> guards);

 private:
  /// What bounds the row and the column of a split.
  struct Extents {
    Terms ofRow;
    Terms ofColumn;            ///< Those of its guards and remainders.
    Terms ofColumnGrid;        ///< Those from which the host computes how many blocks it spans.
    bool tiedByCode = false;   ///< The stride is part of the column, or of a guard on it.
    bool hasOwnGuard = false;  ///< The kernel itself compares the column with one of `ofColumn`.
    bool isRoundedUp = false;  ///< The column runs up to the stride rounded up to whole tiles.
  };

  Extents extentsOf(const StrideSplit& split, llvm::ArrayRef<Term> sizes,
                    llvm::ArrayRef<Term> guards) const;
  Terms sizesBehindShapes(Term guard) const;
  bool isStride(Term stride) const;
  bool separatesPlanes(Term size, int object);
  bool isExtentOfAnIndex(Term size);
  bool boundsAColumn(Term stride, int object);
  bool isLimitedByFact(llvm::ArrayRef<Term> sizes, llvm::ArrayRef<Term> columnExtents) const;
  bool isAllowed(Term condition);
  Term inSmallestGrid(const StrideSplit& split, llvm::ArrayRef<Term> guards) const;

  const ThreadPair& pair_;
  const KernelModel& model_;
  Solver& solver_;
  llvm::DenseMap<Term, bool> allowed_;
  std::optional<llvm::DenseSet<Term>> extents_;  ///< Of all indices of the kernel.
  llvm::DenseMap<std::pair<Term, int>, bool> planeSizes_;
  llvm::DenseMap<std::pair<Term, int>, bool> rowLengths_;
};

/// The condition that the two accesses meet although they are in different rows.
Term leavesRow(const StrideSplit& split);

}  // namespace crl
