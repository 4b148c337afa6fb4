#include "property/scheduler.h"

#include <algorithm>
#include <limits>

#include "property/thread.h"
#include "support/random.h"

namespace crl::test {
namespace {

constexpr Number kWarpSize = 32;

/// An element of an array whose contents are kept.
struct Flag {
  Number value = 0;
  WordClocks released;
  int changes = 0;
  std::map<int, int> lastChangeOf;  ///< By thread.
};

struct Runner {
  ThreadId id;
  int number;
  Thread thread;
  ThreadClocks clocks;
  const Statement* at = nullptr;  ///< Null once it has ended.
  int failedAt = -1;              ///< The version of memory in which its last poll failed.

  void moveOn() {
    thread.pass();
    at = thread.next();
  }
};

class Scheduler {
 public:
  Scheduler(const Kernel& kernel, std::array<Number, 2> arguments)
      : kernel_(kernel), threadsPerBlock_(kernel.block[0] * kernel.block[1]) {
    for (int number = 0; number < kernel.grid[0] * kernel.grid[1] * threadsPerBlock_; ++number) {
      const ThreadId id{number / threadsPerBlock_, number % threadsPerBlock_};
      runners_.push_back({id, number, Thread(kernel, id.block, id.thread, arguments),
                          ThreadClocks(number, static_cast<int>(id.block))});
      runners_.back().at = runners_.back().thread.next();
    }
  }

  Trace run(Schedule schedule) {
    Random random(runners_.size());
    for (bool isAlive = true; isAlive;) {
      isAlive = false;
      for (std::size_t turn = 0; turn < runners_.size(); ++turn) {
        Runner& runner =
            runners_[schedule == Schedule::Descending ? runners_.size() - 1 - turn : turn];
        Number steps = schedule == Schedule::InStep ? 1 : std::numeric_limits<Number>::max();
        if (schedule == Schedule::Random) steps = random.pick({0, 0, 1, 3});
        isAlive |= canStep(runner);
        for (; steps > 0 && canStep(runner); --steps) step(runner);
      }
      for (auto first = runners_.begin(); first != runners_.end(); first += threadsPerBlock_)
        isAlive |= openBarriers({first, first + threadsPerBlock_});
    }
    return std::move(trace_);
  }

 private:
  static bool waitsAt(const Runner& runner, Action barrier) {
    return runner.at != nullptr && runner.at->action == barrier;
  }

  bool canStep(const Runner& runner) const {
    return runner.at != nullptr && runner.at->action > Action::SyncWarp &&
           runner.failedAt != version_;
  }

  bool openBarriers(std::span<Runner> block) {
    bool hasOpened = false;
    for (std::size_t first = 0; first < block.size(); first += kWarpSize) {
      hasOpened |=
          open(Action::SyncWarp,
               block.subspan(first, std::min<std::size_t>(kWarpSize, block.size() - first)));
    }
    return open(Action::SyncThreads, block) || hasOpened;
  }

  /// Lets the group pass, if each of its threads waits at such a barrier or has ended.
  bool open(Action barrier, std::span<Runner> group) {
    const Statement* reached = nullptr;
    for (const Runner& runner : group) {
      if (runner.at != nullptr && !waitsAt(runner, barrier)) return false;
      if (runner.at != nullptr) reached = runner.at;
    }
    if (reached == nullptr) return false;
    const bool isForBlock = barrier == Action::SyncThreads;
    std::vector<ThreadClocks*> clocks;
    bool isMissed = false;
    for (Runner& runner : group) {
      // What an ended thread did is ordered by a block's barrier, but not by a warp's.
      if (runner.at != nullptr || isForBlock) clocks.push_back(&runner.clocks);
      isMissed |= runner.at != reached && !runner.thread.hasReturned();
    }
    ThreadClocks::meet(clocks);
    for (Runner& runner : group) {
      if (runner.at == nullptr) continue;
      if (isMissed && isForBlock) trace_.divergent.insert(runner.at->line);
      runner.moveOn();
    }
    return true;
  }

  void step(Runner& runner) {
    const Statement& statement = *runner.at;
    if (statement.action == Action::Fence) {
      runner.clocks.fence(!statement.isForBlock);
      return runner.moveOn();
    }
    const int before = version_;
    access(runner, statement);
    if (!statement.repeatsWhile || runner.thread.evaluate(*statement.repeatsWhile) == 0) {
      runner.moveOn();
    } else if (version_ == before) {
      runner.failedAt = version_;
    }
  }

  void access(Runner& runner, const Statement& statement) {
    Touch made{&statement,           runner.id,
               statement.array,      runner.thread.evaluate(statement.index) * statement.width,
               runner.number,        runner.clocks.period(),
               runner.clocks.known()};
    require(made.offset >= 0 && made.offset + statement.width <= kArrayBytes,
            "a subscript out of range");
    if (made.array == kB && kernel_.aliasOffset) {
      made.array = kA;
      made.offset += *kernel_.aliasOffset * 4;
    }
    if (statement.action == Action::Store && statement.variable < 0)
      made.value = runner.thread.evaluate(statement.value);
    const Number owner = isShared(made.array) ? runner.id.block : 0;
    const Number address =
        (owner * std::ssize(kArrayNames) + made.array) * kArrayBytes + made.offset;
    if (made.array >= kFlags) accessFlag(runner, flags_[address], made);
    OwnBytes& own = ownBytes_[{runner.number, address / 8}];
    for (Number at = 0; isStore(statement.action) && at < statement.width; ++at) {
      own.at(address % 8 + at) = {
          statement.action == Action::Store,
          made.value ? std::optional(*made.value >> 8 * at & 255) : std::nullopt};
    }
    made.stored = own;
    std::vector<Touch>& earlier = trace_.touches[address / 8][statement.line];
    if (earlier.empty() || earlier.back() != made) earlier.push_back(std::move(made));
  }

  void accessFlag(Runner& runner, Flag& flag, Touch& made) {
    using enum Action;
    const Statement& statement = *made.statement;
    const Action action = statement.action;
    const Number old = flag.value;
    const bool reads = action != Store && action != Raise;
    const bool writes =
        isStore(action) && (action != CompareExchange || old == statement.comparand);
    if (reads && statement.variable >= 0) runner.thread.set(statement.variable, old);
    if (reads && isAtomic(action)) runner.clocks.observe(flag.released, !statement.isForBlock);
    if (reads && isAtomic(action) && isStore(action) && !statement.isForBlock)
      made.change = flag.lastChangeOf[runner.number] = ++flag.changes;
    if (action == Store) made.lastChangeSeen = flag.lastChangeOf[runner.number];
    if (!writes) return;
    // Only a read-modify-write carries on what earlier writers released.
    if (!reads) flag.released = {};
    if (isAtomic(action)) runner.clocks.publish(flag.released, !statement.isForBlock);
    flag.value = runner.thread.evaluate(statement.value) + (action == Atomic ? old : 0);
    if (flag.value != old) ++version_;
  }

  const Kernel& kernel_;
  Number threadsPerBlock_;
  std::vector<Runner> runners_;
  std::map<Number, Flag> flags_;  ///< By address.
  int version_ = 0;               ///< Grows whenever a flag changes.
  Trace trace_;
  std::map<std::pair<int, Number>, OwnBytes> ownBytes_;  ///< By thread and word.
};

}  // namespace

Trace runLaunch(const Kernel& kernel, std::array<Number, 2> arguments, Schedule schedule) {
  return Scheduler(kernel, arguments).run(schedule);
}

}  // namespace crl::test
