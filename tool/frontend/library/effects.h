#pragma once

#include "frontend/library/library_call.h"

// The effects that library_table.cpp gives to names, by the file that defines them.

namespace crl::effects {

// Their variants.
enum Direction : std::uint8_t { kDown, kUp };
enum Transfer : std::uint8_t { kLoads, kStores };
enum Arrangement : std::uint8_t { kBlocked, kStriped, kWarpStriped };
/// What a group counts. Its members are threads, or for a grid blocks.
enum Unit : std::uint8_t { kThreads, kBlocks, kClusters, kMembers };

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
Operand commonDivisor(LibraryCall& call);
Operand commutative(LibraryCall& call);
Operand extreme(LibraryCall& call);  ///< A `Direction`: down for the minimum.
Operand assume(LibraryCall& call);
Operand indices(LibraryCall& call);  ///< An `IdVector`, as for the next three.
Operand extents(LibraryCall& call);
Operand rank(LibraryCall& call);
Operand count(LibraryCall& call);
Operand readRegister(LibraryCall& call);  ///< The special register that ends its name.
Operand readClock(LibraryCall& call);
Operand mapToBlock(LibraryCall& call);
Operand laneId(LibraryCall& call);
Operand sameObject(LibraryCall& call);  ///< `*this`, as the type that is returned.

// rounding.cpp
Operand roundOff(LibraryCall& call);      ///< A `Direction`.
Operand floatExtreme(LibraryCall& call);  ///< A `Direction`: down for the minimum.
Operand power(LibraryCall& call);
Operand binaryLogarithm(LibraryCall& call);

// copies.cpp
Operand loadThrough(LibraryCall& call);
Operand storeThrough(LibraryCall& call);
Operand copy(LibraryCall& call);
Operand fill(LibraryCall& call);
Operand swap(LibraryCall& call);
Operand updateState(LibraryCall& call);   ///< Reads and writes through its last pointer.
Operand writeResults(LibraryCall& call);  ///< Writes through each of its pointers.

// images.cpp
Operand bindImage(
    LibraryCall& call);  ///< The handle that it makes stands for the memory behind it.
Operand texture(LibraryCall& call);
Operand matrixTile(LibraryCall& call);  ///< A `Transfer`.
Operand surface(LibraryCall& call);     ///< A `Transfer`.

// async_copies.cpp
Operand threadCopy(LibraryCall& call);
Operand groupCopy(LibraryCall& call);  ///< It commits by itself.
Operand groupWait(LibraryCall& call);
Operand boundCopy(LibraryCall& call);  ///< Its last argument is a barrier or a pipeline.
Operand commit(LibraryCall& call);
Operand wait(LibraryCall& call);
Operand makePipeline(LibraryCall& call);
Operand pipelineStage(LibraryCall& call);  ///< A `Half`.
Operand pipelineWait(LibraryCall& call);
Operand bindCopies(LibraryCall& call);  ///< Ties a thread's copies to a barrier.

// atomics.cpp
Operand atomicFunction(LibraryCall& call);   ///< An `AtomicOp`.
Operand atomicBuiltIn(LibraryCall& call);    ///< An `AtomicOp`; takes an order and a scope.
Operand atomicMethod(LibraryCall& call);     ///< An `AtomicOp`.
Operand atomicOnPointer(LibraryCall& call);  ///< An `AtomicOp`: a method in the style of C.
Operand atomicReference(LibraryCall& call);
Operand semaphore(LibraryCall& call);
Operand fence(LibraryCall& call);  ///< A `Scope`.
Operand orderedFence(LibraryCall& call);
Operand builtInFence(LibraryCall& call);

// barriers.cpp
Operand blockBarrier(LibraryCall& call);
Operand warpBarrier(LibraryCall& call);
Operand namedBarrier(LibraryCall& call);
Operand clusterBarrier(LibraryCall& call);  ///< A `Half`: neither for a relaxed arrival.
Operand initBarrier(LibraryCall& call);
Operand passBarrier(LibraryCall& call);    ///< A `Half`.
Operand changeBarrier(LibraryCall& call);  ///< A `Half`. Its counts are no longer followed.
Operand mbarrier(LibraryCall& call);       ///< A `Half`: neither to start or end its life.
Operand latch(LibraryCall& call);          ///< A `Half`.

// collectives.cpp
Operand shuffle(LibraryCall& call);  ///< A `Shuffle`.
Operand shuffleOf(LibraryCall& call, Term value, Term operand, Term width);
Operand warpVote(LibraryCall& call);
Operand warpReduce(LibraryCall& call);
Operand activeLanes(LibraryCall& call);
Operand laneValue(LibraryCall& call);  ///< Unknown, and it tells threads apart.

// groups.cpp
Operand makeGroup(LibraryCall& call);  ///< A `ThreadGroup::Kind`, where the type does not say.
Operand convertGroup(LibraryCall& call);
Operand partition(LibraryCall& call);
Operand groupSync(LibraryCall& call);
Operand groupBarrier(LibraryCall& call);  ///< A `Half`.
Operand groupRank(LibraryCall& call);
Operand groupSize(LibraryCall& call);
Operand tileRank(LibraryCall& call);
Operand tileCount(LibraryCall& call);
Operand unitRank(LibraryCall& call);  ///< A `Unit`, as for the next three.
Operand unitCount(LibraryCall& call);
Operand unitIndex(LibraryCall& call);
Operand unitExtent(LibraryCall& call);
Operand groupShuffle(LibraryCall& call);  ///< A `Shuffle`.
Operand groupVote(LibraryCall& call);
Operand groupReduce(LibraryCall& call);
Operand invokeOne(LibraryCall& call);
Operand groupScan(LibraryCall& call);

// cub.cpp
Operand cubCollective(LibraryCall& call);
Operand cubOther(LibraryCall& call);    ///< A constructor, or a method that is not modelled.
Operand cubShuffle(LibraryCall& call);  ///< A `Shuffle`.
Operand cubDirect(LibraryCall& call);   ///< An `Arrangement`.

}  // namespace crl::effects
