#pragma once

#include <set>

#include "executor/gpu/race_detector.h"
#include "executor/gpu/simulate.h"

namespace crl::executor {

/// What any tensor copy covers, whatever its map says.
inline constexpr std::int64_t kSmallestBox = 16;

/// One run. Threads take turns, each until it has to wait.
class Gpu {
 public:
  Gpu(const Program& program, const LaunchPlan& plan);

  RunOutcome run();

 private:
  // scheduler.cpp
  bool startNextCluster();
  void startBlock(Block& block);
  bool unblock();
  bool wakePollers(bool evenInVain);
  void wake(Thread& thread);
  void wakeAll(std::vector<Thread*>& threads);
  void endThread(Thread& thread);
  void explainHang();
  /// The others go on as far as they can without it, since their races are real all the same.
  void abandon(Thread& thread, std::string reason);
  void stop(RunOutcome::Ending ending, std::string reason, Taint blame = 0);

  // interpreter.cpp
  void interpret(Thread& thread);
  void enter(Thread& thread, const Function& function, Frame frame);
  void call(Thread& thread, const Effect& call, Word callee);
  void leave(Thread& thread, const Effect& results);
  void perform(Thread& thread, const Effect& effect);

  // accesses.cpp
  /// Where `size` bytes at a generic address lie. None if the access is to be left out.
  std::optional<Address> locate(Thread& thread, Word address, std::uint64_t size, bool writes);
  bool isSharedVariable(std::int64_t offset, std::uint64_t size) const;
  Access describe(Thread& thread, const Effect& effect, Address at, Word address,
                  std::uint64_t size, bool writes);
  void record(Thread& thread, const Access& access);
  void noteRemote(Thread& thread, const Access& access);
  Block& ownerOf(Address shared) { return blocks_[offsetOf(shared) >> kRankShift]; }
  Word read(Thread& thread, Address at, unsigned size, ScalarKind kind, Taint via);
  void write(Thread& thread, Address at, unsigned size, Word value);
  void load(Thread& thread, const Effect& effect);
  void store(Thread& thread, const Effect& effect, std::uint32_t operation = kNone);
  /// Moves bytes; without a source, each becomes `filler`. `operations` are those of the two sides.
  void copy(Thread& thread, const Effect& effect, std::optional<Word> to, std::optional<Word> from,
            std::uint64_t size, Word filler = {},
            std::array<std::uint32_t, 2> operations = {kNone, kNone});

  // atomics.cpp
  void update(Thread& thread, const Effect& effect);
  void fence(Thread& thread, const Effect& effect);
  void release(Thread& thread, const Effect& effect, Address at);
  void acquire(Thread& thread, const Effect& effect, Word address);
  void notePoll(Thread& thread, Address at, std::uint64_t value);
  void noteChange(Thread& thread, Address at);

  // barriers.cpp
  /// Returns whether the thread has put off its arrival.
  static bool letsOthersGoAhead(Thread& thread, NamedBarrier& barrier);
  void arriveAtBarrier(Thread& thread, const Effect& effect);
  void openIfFull(Block& block, NamedBarrier& barrier);
  void arriveInCluster(Thread& thread, const Effect& effect);
  void waitForCluster(Thread& thread);
  void openIfFull(Cluster& cluster);

  // warps.cpp
  void joinCollective(Thread& thread);
  /// Completes the warp's collectives that have all of their lanes, or else those of `forced`.
  bool completeCollectives(Block& block, unsigned index,
                           llvm::function_ref<bool(EffectKind)> forced = {});
  void complete(llvm::ArrayRef<Thread*> lanes);

  // mbarriers.cpp
  /// Null if the thread cannot use it now; it may then try again.
  Mbarrier* mbarrierAt(Thread& thread, const Effect& effect, Word address);
  void initMbarrier(Thread& thread, const Effect& effect);
  void publishInits(const Thread& thread);
  void arriveAtMbarrier(Thread& thread, const Effect& effect);
  void waitAtMbarrier(Thread& thread, const Effect& effect);
  void checkPhase(const Thread& thread, Mbarrier& barrier);
  void passOnPhases(const Thread& thread, Mbarrier& barrier);
  /// Lets the present phase end the operation.
  void track(Mbarrier& barrier, std::uint32_t operation);
  void leaveExcessInFlight(Mbarrier& barrier);
  void checkObservers(Mbarrier& barrier);
  bool advanceIfDone(Mbarrier& barrier);

  // boxes.cpp
  /// No box of this map is larger, since boxes overlap neither each other nor mbarriers.
  std::int64_t roomOfBoxes(Address map) const;
  /// Takes the sizes of the phase's boxes from the bytes that it expects, and ends it.
  void endBoxes(Mbarrier& barrier);
  bool endOldestBoxes();

  // async.cpp
  std::uint32_t startOperation(Thread& thread, std::optional<Queue> queue);
  void copyAsync(Thread& thread, const Effect& effect);
  void copyInBulk(Thread& thread, const Effect& effect);
  void storeAsync(Thread& thread, const Effect& effect);
  void readOperand(Thread& thread, const Effect& effect);
  void arriveAfter(Thread& thread, const Effect& effect);
  void waitForGroups(Thread& thread, const Effect& effect);

  const Program& program_;
  const LaunchPlan& plan_;
  RunOutcome outcome_;
  Memory memory_;
  RaceDetector detector_{outcome_};
  Address workspace_ = 0;
  Taint lastCondition_ = 0;  ///< Of the last branch: what a trap is blamed on.
  std::deque<Cluster> clusters_;
  std::deque<Block> blocks_;
  std::deque<Thread*> ready_;
  std::vector<Thread*> polling_;
  std::uint64_t changes_ = 0;  ///< Of anything that a thread might wait for.
  std::uint64_t changesAtRetry_ = 0;
  int futileRetries_ = 0;
  int contests_ = 0;
  int promptWakes_ = 0;
  int impatientPolls_ = 0;
  std::set<Address> raisedByHost_;
  std::string unknown_;  ///< Why the first thread was abandoned.
  std::map<Address, Mbarrier> mbarriers_;
  std::set<std::pair<Address, Address>> boxStarts_;  ///< Each with its map.

  /// What the releases at one address have published: to each block, and to all.
  struct Releases {
    std::map<const Block*, Join> ofBlocks;
    Join ofAll;
  };
  llvm::DenseMap<Address, Releases> releases_;
};

/// The generic address of the same place in the block of another rank.
constexpr Address inBlockOfRank(Address address, unsigned rank) {
  return (address & ~(Address{0xff} << kRankShift)) | Address{rank} << kRankShift;
}

}  // namespace crl::executor
