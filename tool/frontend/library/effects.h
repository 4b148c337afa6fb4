#pragma once

#include "frontend/library/library_call.h"

// The effects that library_table.cpp gives to names, by the file that defines them.

namespace crl::effects {

// Their variants.
enum Direction : std::uint8_t { kDown, kUp };
enum Transfer : std::uint8_t { kLoads, kStores };
enum Timing : std::uint8_t { kAtOnce, kAsync };
enum Arrangement : std::uint8_t { kBlocked, kStriped };
enum Shuffle : std::uint8_t { kFromLane, kFromPartner, kFromOther };

// opaque.cpp
Operand ignore(LibraryCall& call);
/// A function of its arguments' values, which may change those that it can reach privately.
Operand pure(LibraryCall& call);
/// A function of its arguments and of memory that no kernel of the launch writes.
Operand fetch(LibraryCall& call);
Operand unknown(LibraryCall& call);
/// Like `unknown`, and it may hold a barrier.
Operand unknownCollective(LibraryCall& call);

// values.cpp
Operand firstArgument(LibraryCall& call);
Operand addressOf(LibraryCall& call);
Operand allocate(LibraryCall& call);  ///< Returns the address, or stores it through a pointer.
Operand makeVector(LibraryCall& call);
Operand multiply(LibraryCall& call);
Operand multiplyHigh(LibraryCall& call);
bool isHighProduct(Term term);  ///< It is a result of `multiplyHigh`.
Operand countBits(LibraryCall& call);
Operand reverseBits(LibraryCall& call);
Operand absolute(LibraryCall& call);
Operand commutative(LibraryCall& call);
Operand extreme(LibraryCall& call);  ///< A `Direction`: down for the minimum.
Operand assume(LibraryCall& call);
Operand builtInVector(LibraryCall& call);  ///< A `BuiltIn`.
Operand laneId(LibraryCall& call);
Operand threadRank(LibraryCall& call);
Operand sameObject(LibraryCall& call);  ///< `*this`, as the type that is returned.

// rounding.cpp
Operand roundOff(LibraryCall& call);      ///< A `Direction`.
Operand floatExtreme(LibraryCall& call);  ///< A `Direction`: down for the minimum.
Operand power(LibraryCall& call);
Operand binaryLogarithm(LibraryCall& call);

// copies.cpp
Operand loadThrough(LibraryCall& call);
Operand storeThrough(LibraryCall& call);
Operand copy(LibraryCall& call);  ///< A `Timing`.
Operand fill(LibraryCall& call);
Operand swap(LibraryCall& call);
Operand updateState(LibraryCall& call);   ///< Reads and writes through its last pointer.
Operand writeResults(LibraryCall& call);  ///< Writes through each of its pointers.
Operand commit(LibraryCall& call);
Operand wait(LibraryCall& call);
Operand matrixTile(LibraryCall& call);  ///< A `Transfer`.
Operand surface(LibraryCall& call);     ///< A `Transfer`.
/// Copies `bytes` from one address to another.
void copyBytes(LibraryCall& call, Term to, Term from, Term bytes, bool isAsync);

// atomics.cpp
Operand atomicFunction(LibraryCall& call);  ///< An `AtomicOp`.
Operand atomicBuiltIn(LibraryCall& call);   ///< An `AtomicOp`; takes an order and a scope.
Operand atomicMethod(LibraryCall& call);    ///< An `AtomicOp`.
Operand atomicReference(LibraryCall& call);
Operand semaphore(LibraryCall& call);
Operand fence(LibraryCall& call);  ///< A `Scope`.
Operand orderedFence(LibraryCall& call);
Operand builtInFence(LibraryCall& call);

// collectives.cpp
Operand blockBarrier(LibraryCall& call);
Operand warpBarrier(LibraryCall& call);
Operand arriveAndWait(LibraryCall& call);
Operand arrive(LibraryCall& call);
Operand waitForArrivals(LibraryCall& call);
Operand pipelineStage(LibraryCall& call);
Operand pipelineWait(LibraryCall& call);
Operand shuffle(LibraryCall& call);  ///< A `Shuffle`.
Operand warpAgrees(LibraryCall& call);
Operand laneSet(LibraryCall& call);
/// `arguments` are the value, the lane or mask, and the width.
Operand shuffleOf(LibraryCall& call, llvm::ArrayRef<Term> arguments);

// groups.cpp
Operand makeGroup(LibraryCall& call);
Operand groupSync(LibraryCall& call);  ///< `kAsync` if it first waits for such copies.
Operand groupRank(LibraryCall& call);
Operand groupSize(LibraryCall& call);
Operand tileRank(LibraryCall& call);
Operand tileCount(LibraryCall& call);
Operand blockRank(LibraryCall& call);
Operand blockCount(LibraryCall& call);
Operand groupShuffle(LibraryCall& call);  ///< A `Shuffle`.
Operand groupAgrees(LibraryCall& call);
Operand groupCopy(LibraryCall& call);

// cub.cpp
Operand cubConstruct(LibraryCall& call);
Operand cubCollective(LibraryCall& call);
Operand cubDirect(LibraryCall& call);  ///< An `Arrangement`.

}  // namespace crl::effects
