#pragma once

#include <deque>
#include <vector>

#include "model/value.h"

namespace crl {

/// The contents of private objects at one point of a run, by object. Null stands for the initial
/// contents. Copies are cheap, because the values themselves never change.
using Contents = std::vector<const Value*>;

/// The memory that only the running thread sees: variables, temporaries, and all of the host's.
class Locals {
 public:
  /// `path` is the run's, and settles the choices in what is read.
  Locals(TermPool& pool, const Term& path) : pool_(pool), path_(path) {}

  /// Starts the life of an object, until the `release` of an earlier `mark`.
  void create(int object, std::int64_t size);
  /// Adds an object that was there before the run, and outlives it.
  void createLasting(int object, Value initial, std::int64_t size);
  std::size_t mark() const { return stack_.size(); }
  void release(std::size_t mark);
  /// The objects that `create` has started and that are still alive, the oldest first.
  llvm::ArrayRef<int> stack() const { return stack_; }
  bool isLive(int object) const;
  bool isUntouched(int object) const { return at(contents, object) == nullptr; }
  std::int64_t sizeOf(int object) const { return slots_[object].size; }

  /// `window` bounds the bytes that an offset which is not constant can reach.
  Value read(int object, Term offset, std::int64_t size, Interval window) const;
  void write(int object, Term offset, std::int64_t size, Interval window, const Value& value);

  const Value& valueIn(const Contents& in, int object) const;
  void set(Contents& in, int object, Value value);

  /// The live objects whose values differ.
  std::vector<int> differences(const Contents& a, const Contents& b) const;
  Contents merge(Term condition, const Contents& then, Contents otherwise);

  Contents contents;

 private:
  struct Slot {
    bool live = false;
    std::int64_t size = 0;
    Value initial;
  };

  static const Value* at(const Contents& in, int object) {
    return static_cast<std::size_t>(object) < in.size() ? in[object] : nullptr;
  }
  Slot& slot(int object);
  Value onThisPath(Value cells) const;
  Interval reach(int object, Term offset, std::int64_t size, Interval window) const;

  TermPool& pool_;
  const Term& path_;
  std::vector<Slot> slots_;
  std::vector<int> stack_;
  std::deque<Value> values_;
};

}  // namespace crl
