#include "frontend/library/effects.h"
#include "model/arithmetic.h"

// The warp's shuffles and votes. They order nothing.

namespace crl::effects {
namespace {

/// The functions from before CUDA 9 take no mask.
std::size_t firstAfterMask(const LibraryCall& call) {
  return llvm::StringRef(call.name).ends_with("_sync") ? 1 : 0;
}

/// Null for the whole warp.
Term maskOf(LibraryCall& call) {
  call.thread.threadIdx(0);
  return firstAfterMask(call) == 0 || namesAllLanes(call.term(0)) ? Term() : call.term(0);
}

}  // namespace

Operand shuffleOf(LibraryCall& call, Term value, Term operand, Term width) {
  call.thread.threadIdx(0);
  return call.result(call.thread.shuffles.shuffle(call.key(), static_cast<Shuffle>(call.variant),
                                                  value, operand, width));
}

Operand shuffle(LibraryCall& call) {
  const std::size_t first = firstAfterMask(call);
  const Term width = call.arguments.size() > first + 2 ? call.term(first + 2)
                                                       : call.thread.pool.constant(kWarpSize);
  return shuffleOf(call, call.term(first), call.term(first + 1), width);
}

Operand warpVote(LibraryCall& call) {
  Shuffles& shuffles = call.thread.shuffles;
  const llvm::StringRef name = call.name;
  const Term vote = truth(call.term(firstAfterMask(call)));
  Vote kind = name.contains("any") ? Vote::Any : Vote::All;
  if (name.contains("uni")) kind = Vote::Uniform;
  if (name.contains("ballot")) kind = Vote::Ballot;
  return call.result(shuffles.vote(call.key(), kind, vote, maskOf(call)));
}

Operand warpReduce(LibraryCall& call) {
  if (llvm::StringRef(call.name).contains("add")) call.thread.shuffles.handOver(call.term(1));
  return call.result(call.thread.shuffles.reduceAmong(call.key(), call.term(1), maskOf(call)));
}

Operand activeLanes(LibraryCall& call) {
  call.thread.threadIdx(0);
  return call.result(call.thread.shuffles.activeMask(call.key()));
}

Operand laneValue(LibraryCall& call) {
  call.thread.threadIdx(0);
  return unknown(call);
}

}  // namespace crl::effects
