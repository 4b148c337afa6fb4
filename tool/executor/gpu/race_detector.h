#pragma once

#include <llvm/ADT/DenseMap.h>

#include "executor/gpu/thread.h"

// A happens-before race detector, after DJIT+ (Pozniansky and Schuster, PPoPP 2003). Two accesses
// race if their bytes overlap, one writes, they are not atomics in each other's scope, and the
// later one's vector clock does not cover the earlier one. So it finds a race whichever thread
// went first.
//
// It can miss a race that needs another order of locks or tickets, or other inputs. Of the
// unordered stores of one site to one place it remembers only a few.

namespace crl::executor {

/// An asynchronous operation: a thread of its own, which ends when somebody has waited for it.
struct AsyncOperation {
  llvm::SmallVector<Epoch, 1> ends;  ///< To know any of these is to know that it has ended.
  Stage stage;
  bool isOnlyRead = false;  ///< It is the part of a bulk store that reads the source.
};

class RaceDetector {
 public:
  explicit RaceDetector(RunOutcome& outcome) : outcome_(outcome) {}

  /// Returns its index in vector clocks. A barrier is an actor with no thread.
  std::uint32_t addActor(const Thread* thread);
  void check(const Thread& thread, const Access& access);
  bool isBefore(const Access& access, const Clock& clock) const;
  void report(Race::Kind kind, const Access& earlier, const Access& later);

  std::vector<AsyncOperation> operations;

 private:
  static constexpr unsigned kCellBytes = 16;
  static constexpr unsigned kCellsPerPage = 16;
  struct Node {
    std::uint32_t access;
    std::uint32_t next;
    std::uint16_t bytes;  ///< A bit for each.
  };
  /// Two lists of nodes, the latest first. Node 0 ends them.
  struct Cell {
    std::uint32_t writes = 0;
    std::uint32_t reads = 0;
  };

  template <typename Visit>
  void forEachCell(const Access& access, Visit visit);
  void push(std::uint32_t& list, std::uint32_t access, std::uint16_t bytes);
  void drop(std::uint32_t& link);
  void checkRead(const Thread& thread, Cell& cell, std::uint16_t bytes);
  void checkWrite(const Thread& thread, Cell& cell, std::uint16_t bytes);
  /// Returns whether `earlier` happens before the present access.
  bool compare(const Thread& thread, const Access& earlier);
  bool areCompatible(const Access& a, const Access& b) const;
  bool hasProxyFenceBetween(const Access& earlier, const Thread& thread) const;

  RunOutcome& outcome_;
  std::vector<const Thread*> actors_;
  std::deque<Access> accesses_;
  std::vector<Node> nodes_{1};
  std::uint32_t freeNodes_ = 0;
  std::deque<std::array<Cell, kCellsPerPage>> storage_;
  llvm::DenseMap<Address, Cell*> pages_;
  /// By region. Most buffers are never written, so their reads wait here until one is.
  struct Backlog {
    bool isWritten = false;
    std::vector<std::uint32_t> reads;
  };
  std::vector<Backlog> backlogs_;
  llvm::DenseMap<std::tuple<std::uint32_t, std::uint32_t, unsigned>, unsigned> reported_;
};

}  // namespace crl::executor
