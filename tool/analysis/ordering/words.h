#pragma once

#include <map>

#include "analysis/ordering/timeline.h"
#include "solver/solver.h"

namespace crl {

/// The word of memory that an atomic reads, as a synchronisation object: a flag, a counter or a
/// lock, depending on how it is written.
struct SyncWord {
  /// Those that may change it, without the stores that only set it up.
  std::vector<const Access*> writes;
  /// Its value before them. Null if the code shows that to be something which was not followed.
  Term initial;
  bool isAssumedClear = false;  ///< `initial` is not shown, but assumed.
  bool isLeftover = false;      ///< It may also start as an earlier launch left it.
  bool isRegular = true;  ///< All its writes are whole, of one width, and few enough to follow.
};

class Words {
 public:
  Words(const Timeline& timeline, Solver& solver);

  const SyncWord& of(const Access& atomic);
  /// The run of an atomic that gives `result`, a term of the role `AtomicResult`.
  std::optional<Moment> originOf(Term result) const;
  /// Whether the two can be made at one address with neither program order nor a barrier between.
  bool mayBeConcurrent(const Access& a, const Access& b);
  /// Whether `condition` may hold in the launch.
  bool isPossible(Term condition);
  /// A condition that stands for what was not followed of the hand-offs through `atomic`.
  Term doubtAbout(const Access& atomic);

 private:
  void findStart(SyncWord& word, const Access& atomic);

  const Timeline& timeline_;
  Solver& solver_;
  Term premises_;
  std::map<const Access*, SyncWord> words_;
  llvm::DenseMap<const Symbol*, const Access*> origins_;
  std::map<std::pair<const Access*, const Access*>, bool> concurrent_;
  std::map<int, Term> doubts_;
};

/// False for a read, also where it is spelt as an update, as in `atomicAdd(p, 0)`.
bool changesMemory(const Access& access);
/// An atomic's operand, or the value of a plain store.
Term storedBy(const Access& write);
/// It adds its operand to the word.
inline bool adds(const Access& write) {
  return write.atomic == AtomicOp::Add || write.atomic == AtomicOp::Increment;
}
/// It leaves its operand in the word, or else what was there.
bool setsValue(const Access& write);
/// The condition that the swap which gave `result` took what it asked for.
Term succeeds(Term result, AtomicOp operation);

}  // namespace crl
