#pragma once

#include <llvm/ADT/DenseSet.h>

#include <map>

#include "symbolic/pointers.h"
#include "symbolic/run.h"

namespace crl {

/// An access that is about to be made. Its `offset` holds the whole address.
struct AccessRequest : Access {
  StepKey key = 0;
  Interval valueRange;  ///< What the type allows.
  Interval window;      ///< The bytes of the private array that a subscript selects from.
  Term operand;         ///< Of an atomic.
  Term comparand;
};

/// Loads and stores through pointers. Private ones change the run's contents. The others become
/// accesses of the model, and their values become terms.
class Memory {
 public:
  explicit Memory(Run& run) : run_(run) {}

  /// The address of a new private object, which lives until its scope is released.
  Term allocate(const void* key, std::int64_t size);
  /// The address of a new object that outlives the run.
  Term declare(Object object);
  /// The same for a private object with known contents.
  Term declareConstant(Value contents, std::int64_t size);
  /// The address of what one run of a step takes from the device's heap.
  Term allocateOnHeap(const void* step);
  Term addressOf(int object, llvm::ArrayRef<Term> selectors = {});
  /// The pointers that the host has left in an object. Loads give them until it is written.
  void presetPointers(int object, Value pointers) {
    histories_[object].pointers = std::move(pointers);
  }
  bool isPrivate(Term pointer) const;

  Value load(AccessRequest request);
  void store(AccessRequest request);
  /// One of the two, for a library call that drops what it loads.
  void move(AccessRequest request, bool stores) {
    stores ? store(std::move(request)) : void(load(std::move(request)));
  }
  /// Returns the old value.
  Term update(AccessRequest request);
  /// An effect that is not modelled, on any part of the object that the request points into.
  /// Private bytes get `contents`, if that is set.
  void touch(const AccessRequest& request, const std::string& reason, Term contents = {});
  /// Repeats each access through a pointer of unknown origin on the objects whose addresses were
  /// stored or passed on. Returns whether there is such an access. The run must have ended.
  bool spreadUnknownAccesses();

  /// Notes that `result` is `operand` with some bits changed.
  void noteBitOperation(Term result, Term operand) { bitOperands_[result].push_back(operand); }

  /// Memory that a loop writes has another version in each iteration, and after the loop.
  void crossLoopEdge(StepKey loop, unsigned edge);
  /// Whether a loop has been seen, since the last call, to write one more object that is also read.
  /// Only then may a load in it see another value in each iteration.
  bool takeNewWrites(StepKey loop);

  /// Tells an object from the others across the instances of a template: its name, and how many
  /// have had that before.
  using ObjectName = std::pair<std::string, int>;
  std::vector<ObjectName> loadedObjectsWrittenIn(StepKey loop) const;
  /// The loop may well be the first to name the object.
  void expectWrite(StepKey loop, const ObjectName& name);
  /// Takes back the writes that were expected and have not come. Returns whether there were any.
  bool dropExpectedWrites(StepKey loop);

 private:
  struct History {
    bool written = false;
    StepKey version = 0;
    std::vector<std::size_t> stores;  ///< Those of the model that can still be forwarded.
    bool complete = true;             ///< There are no others.
    Value pointers;
    bool isRead = false;  ///< Since the last edge of a loop that writes it.
  };

  bool isLocal(const Target& target) const;
  Access locate(const AccessRequest& request, Target target);
  Term valueAt(const Access& access, const AccessRequest& request);
  void record(Access access, StepKey key);
  void noteEscape(Term value);
  // loop_writes.cpp
  static History historyAtEdge(StepKey loop, unsigned edge);
  std::vector<int> objectsWrittenIn(StepKey loop) const;
  ObjectName nameOf(int object) const;
  void applyExpectedWrite(StepKey loop, int object);
  /// For an object that has just been declared.
  void applyExpectedWrites(int object);
  Terms keptLoads(const Access& store) const;
  Terms shuffledLoads(const Access& store) const;

  Run& run_;
  std::vector<const Symbol*> addresses_;
  std::vector<History> histories_;
  llvm::DenseMap<const void*, llvm::SmallVector<int, 1>> allocations_;
  std::set<int> escaped_;
  llvm::DenseMap<Term, llvm::SmallVector<Term, 2>> bitOperands_;
  std::map<StepKey, int> heapObjects_;
  std::set<std::pair<StepKey, int>> loopWrites_;
  std::set<std::pair<StepKey, int>> newWrites_;
  /// Each with the object's history before the loop.
  std::map<std::pair<StepKey, int>, History> expectedWrites_;
  std::multimap<StepKey, ObjectName> expectedObjects_;  ///< Not yet declared.
  llvm::DenseSet<int> loaded_;                          ///< In rehearsals too.
  int nowhere_ = -1;  ///< The object behind pointers that could not be followed.
};

}  // namespace crl
