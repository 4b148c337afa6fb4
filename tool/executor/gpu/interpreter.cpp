#include "executor/gpu/gpu.h"
#include "executor/gpu/limits.h"

namespace crl::executor {
namespace {

/// So that a wait with a deadline neither ends at once nor takes all of the run's work.
constexpr std::uint64_t kCyclesPerReading = 1000;

void openBranch(Thread& thread, std::uint32_t join, Taint taint) {
  auto& open = thread.openBranches;
  if (open.empty() || open.back().join != join || open.back().depth != thread.frames.size())
    open.push_back({join, thread.frames.size(), thread.control});
  thread.control |= taint;
  thread.lastControl |= taint;
}

/// The most frequent effect by far. Returns false if it is any other access.
bool accessOwnVariable(Thread& thread, const Effect& effect, Word* registers) {
  const Word address = registers[effect.in[0]];
  if (!thread.stack.holds(address.bits, effect.size) || regionOf(address.bits) != kLocal)
    return false;
  for (const Part& part : effect.parts) {
    Word& value = registers[part.slot];
    if (effect.kind == EffectKind::Load) {
      value = thread.stack.load(address.bits + part.offset, part.size);
      value.taint |= address.taint;
    } else {
      thread.stack.store(address.bits + part.offset, part.size,
                         {value.bits, value.taint | thread.control | (address.taint & kImplicit)});
    }
  }
  return true;
}

template <typename Predicate>
void closeBranches(Thread& thread, Predicate isOver) {
  auto& open = thread.openBranches;
  while (!open.empty() && open.back().depth == thread.frames.size() && isOver(open.back()))
    thread.control = open.pop_back_val().outerControl;
}

}  // namespace

void Gpu::enter(Thread& thread, const Function& function, Frame frame) {
  frame.returnTo = std::exchange(thread.next, function.entry);
  frame.firstRegister = thread.registers.size();
  frame.stackSize = thread.stack.size();
  thread.frames.push_back(frame);
  thread.registers.resize(frame.firstRegister + function.slots);
  for (const Constant& constant : function.constants)
    thread[constant.slot].bits =
        constant.bits + (constant.isShared ? Address{thread.block->rank} << kRankShift : 0);
  outcome_.work += function.slots / limits::kRegistersPerWork;
}

void Gpu::call(Thread& thread, const Effect& call, Word callee) {
  const std::uint64_t index = callee.bits - baseOf(kCode);
  if (index >= program_.functions.size())
    return abandon(thread, "it calls through a pointer that the host sets");
  if (thread.frames.size() > limits::kCallDepth)
    return stop(RunOutcome::kTooLong, "its calls nest too deeply");
  const auto arguments = llvm::map_to_vector(call.in, [&](Slot slot) { return thread[slot]; });
  const Function& function = program_.functions[index];
  enter(thread, function, {.call = &call, .site = thread.siteOf(call, program_)});
  const Word* argument = arguments.begin();
  for (const Slots& parameter : function.parameters) {
    for (const Slot slot : parameter)
      thread[slot] = argument != arguments.end() ? *argument++ : Word();
  }
}

void Gpu::leave(Thread& thread, const Effect& results) {
  if (thread.frames.size() == 1) return endThread(thread);
  const auto values = llvm::map_to_vector(results.in, [&](Slot slot) { return thread[slot]; });
  closeBranches(thread, [](const OpenBranch&) { return true; });
  const Frame frame = thread.frames.pop_back_val();
  thread.registers.resize(frame.firstRegister);
  thread.stack.resize(frame.stackSize);
  thread.next = frame.returnTo;
  for (const auto [slot, value] : llvm::zip(frame.call->out, values)) thread[slot] = value;
}

void Gpu::perform(Thread& thread, const Effect& effect) {
  using enum EffectKind;
  const auto in = [&](int index) { return thread[effect.in[index]]; };
  thread.waitingIn = &effect;
  outcome_.reached[effect.site] = true;
  switch (effect.kind) {
    case Load:
      return load(thread, effect);
    case Store:
      return store(thread, effect);
    case Atomic:
      return update(thread, effect);
    case Copy:
      return copy(thread, effect, in(0), in(1), in(2).bits);
    case Fill:
      return copy(thread, effect, in(0), std::nullopt, in(2).bits, in(1));
    case Touch:
      if (!effect.has(kWrites)) return copy(thread, effect, std::nullopt, in(0), in(1).bits);
      return copy(thread, effect, in(0), std::nullopt, in(1).bits, {0, kVague});
    case Allocate:
      thread[effect.out[0]] = {memory_.allocate("the heap", nullptr)};
      return;
    case Fence:
    case ProxyFence:
      return fence(thread, effect);
    case InitFence:
      return publishInits(thread);
    case Barrier:
      return arriveAtBarrier(thread, effect);
    case ClusterArrive:
      return arriveInCluster(thread, effect);
    case ClusterWait:
      return waitForCluster(thread);
    case WarpBarrier:
    case Shuffle:
    case Ballot:
    case Match:
    case Reduce:
    case ActiveMask:
      return joinCollective(thread);
    case MbarrierInit:
      return initMbarrier(thread, effect);
    case MbarrierArrive:
      return arriveAtMbarrier(thread, effect);
    case MbarrierWait:
      return waitAtMbarrier(thread, effect);
    case ArriveAfter:
      return arriveAfter(thread, effect);
    case AsyncCopy:
      return copyAsync(thread, effect);
    case BulkCopy:
    case TensorCopy:
      return copyInBulk(thread, effect);
    case AsyncStore:
      return storeAsync(thread, effect);
    case Wgmma:
      return readOperand(thread, effect);
    case Commit: {
      Groups& groups = thread.queues[static_cast<int>(effect.queue)];
      return groups.committed.push_back(std::exchange(groups.open, {}));
    }
    case WaitForGroups:
      return waitForGroups(thread, effect);
    case Clock:
      thread[effect.out[0]] = {thread.time += kCyclesPerReading, kData | kThreadData};
      return;
    case Trap:
      outcome_.bounds |= in(0).taint;
      if (in(0).bits == 0 || (in(0).taint & kVague) != 0) return;
      return stop(RunOutcome::kInvalid, "it traps or fails an assertion",
                  in(0).taint | thread.control | lastCondition_);
    case Return:
      thread.hasReturned = true;
      return;
    case Exit:
      thread.hasReturned = true;
      return endThread(thread);
    case Unknown:
      return abandon(thread, "the executor does not know " + effect.name);
  }
}

void Gpu::interpret(Thread& thread) {
  const Instruction* const code = program_.code.data();
  const Instruction* next = code + thread.next;
  Word* r = &thread[0];
  std::int64_t steps = 0;
  thread.state = Thread::kRunning;
  for (bool goesOn = true; goesOn; ++steps) {
    const Instruction& i = *next++;
    switch (i.op) {
      case Op::Move:
        r[i.result] = r[i.a];
        continue;
      case Op::Merge:
        r[i.result] = {r[i.a].bits, r[i.a].taint | thread.control};
        continue;
      case Op::Add:
        r[i.result] = {lowBits(r[i.a].bits + r[i.b].bits, i.operation.resultBits),
                       r[i.a].taint | r[i.b].taint};
        continue;
      case Op::Index: {
        const std::uint64_t subscript = llvm::SignExtend64(r[i.b].bits, i.operation.bits);
        r[i.result] = {
            r[i.a].bits + subscript * r[i.c].bits,
            r[i.a].taint | r[i.b].taint | (i.index != 0 && subscript >= i.index ? kOverrun : 0)};
        continue;
      }
      case Op::Select: {
        const Word chosen = r[r[i.a].bits != 0 ? i.b : i.c];
        r[i.result] = {chosen.bits, chosen.taint | r[i.a].taint};
        continue;
      }
      case Op::Divide:
        if (lowBits(r[i.b].bits, i.operation.bits) == 0 && (r[i.b].taint & kVague) == 0) {
          stop(RunOutcome::kInvalid, "it divides by zero", r[i.b].taint);
          goesOn = false;
        }
        outcome_.bounds |= r[i.b].taint;
        [[fallthrough]];
      case Op::Pure:
        r[i.result] = {i.operation(r[i.a].bits, r[i.b].bits, r[i.c].bits),
                       r[i.a].taint | r[i.b].taint | r[i.c].taint};
        continue;
      case Op::Test:
        r[i.result] = {i.operation(r[i.a].bits, r[i.b].bits, 0), r[i.a].taint | r[i.b].taint};
        outcome_.bounds |= r[i.result].taint;
        continue;
      case Op::Vague:
        r[i.result] = {r[i.a].bits, kVague};
        continue;
      case Op::Fetch:
        r[i.result] = memory_.fetch(r[i.a], r[i.b].bits, static_cast<ScalarKind>(i.index));
        continue;
      case Op::ThreadRegister:
        r[i.result] = thread.specials[i.index];
        continue;
      case Op::BlockRegister:
        r[i.result] = thread.block->specials[i.index];
        continue;
      case Op::Alloca:
        steps +=
            std::min<std::uint64_t>(r[i.a].bits, limits::kStackBytes) / limits::kStackBytesPerWork;
        r[i.result] = {thread.stack.allocate(r[i.a].bits)};
        goesOn = r[i.result].bits != 0;
        if (!goesOn) stop(RunOutcome::kUnknown, "its local variables are too large");
        continue;
      case Op::Branch: {
        const Word condition = r[i.a];
        BranchProfile& profile = outcome_.branches[i.index];
        (condition.bits != 0 ? profile.wentThen : profile.wentElse) = true;
        profile.taint |= lastCondition_ = condition.taint;
        if ((condition.taint & kImplicit) != 0)
          openBranch(thread, program_.branches[i.index].join, condition.taint & kImplicit);
        next = code + (condition.bits != 0 ? i.b : i.c);
        break;
      }
      case Op::Jump:
        next = code + i.b;
        break;
      case Op::Join:
        closeBranches(thread, [&](const OpenBranch& branch) { return code + branch.join == &i; });
        continue;
      case Op::Iterate:
        outcome_.trips[i.index] =
            std::max<std::uint32_t>(outcome_.trips[i.index], ++r[i.result].bits);
        continue;
      case Op::Reach:
        outcome_.reached[i.index] = true;
        continue;
      case Op::Call:
      case Op::Leave:
      case Op::Effect: {
        const Effect& effect = program_.effects[i.index];
        if (effect.kind <= EffectKind::Store && accessOwnVariable(thread, effect, r)) {
          outcome_.reached[effect.site] = true;
          continue;
        }
        thread.next = next - code;
        if (i.op == Op::Effect) {
          perform(thread, effect);
        } else {
          i.op == Op::Call ? call(thread, effect, r[i.a]) : leave(thread, effect);
        }
        next = code + thread.next;
        goesOn = thread.state == Thread::kRunning && outcome_.ending == RunOutcome::kComplete &&
                 outcome_.work + steps <= plan_.workLimit;
        if (goesOn) r = &thread[0];
        continue;
      }
    }
    if (steps < limits::kTimeSlice) continue;
    thread.state = Thread::kYielded;
    goesOn = false;
  }
  thread.next = next - code;
  outcome_.work += steps;
}

}  // namespace crl::executor
