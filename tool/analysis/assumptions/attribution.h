#pragma once

#include <llvm/ADT/SmallBitVector.h>

#include "model/kernel_model.h"

namespace crl {

/// Keeps track of which objects' accesses each assumption restricts.
class Attribution {
 public:
  /// Nothing may have been assumed of `model` yet.
  explicit Attribution(KernelModel& model);

  /// `name` restricts the inputs that `subject` holds.
  void note(Assumption name, Term subject);
  void noteBlockExtent(Assumption name, int axis);
  void noteUnusedDimension(bool ofGrid);
  /// `standIn` takes the place of `value` from now on.
  void inherit(Term standIn, Term value);

  /// Gives each store's site the assumptions of its object.
  void finish();

 private:
  llvm::SmallBitVector usersOf(Term subject) const;
  void add(Assumption name, const llvm::SmallBitVector& objects);

  KernelModel& model_;
  llvm::DenseMap<Term, llvm::SmallBitVector> users_;  ///< By symbol.
  std::array<llvm::SmallBitVector, 3> dependOnBlockExtent_;
  llvm::SmallBitVector
      mayConflict_;  ///< Not all of their accesses are atomic for the whole device.
  std::vector<Assumptions> assumptions_;
};

}  // namespace crl
