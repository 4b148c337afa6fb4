#pragma once

#include "frontend/thread/symbolic_thread.h"

// Records the synchronisation that a library's call or an instruction stands for.

namespace crl {

/// Which way code takes part in synchronisation.
enum Half : std::uint8_t { kNeither = 0, kSignals = 1, kWaits = 2, kBoth = kSignals | kWaits };

/// The barriers that are passed in two halves and have no number in PTX.
enum GroupBarrier : std::int8_t { kBlockBarrier = -1, kGridBarrier = -2, kClusterBarrier = -3 };

/// Records `sync` at the site of `call`.
void addSync(SymbolicThread& thread, const clang::Stmt* call, Sync sync);

void addBarrier(SymbolicThread& thread, const clang::Stmt* call, Group group, Sync details = {});
/// For the lanes of `mask`, or for all if that is null.
void addWarpBarrier(SymbolicThread& thread, const clang::Stmt* call, Term mask);
/// The warp does `access` as one, which orders it with what its lanes do before and after.
void inLockStep(SymbolicThread& thread, const clang::Stmt* call, llvm::function_ref<void()> access);

/// Code that is not modelled, and may synchronise the threads of `group`.
void addOpaque(SymbolicThread& thread, const clang::Stmt* call, Group group, Half half,
               std::string reason, BarrierId barrier = {});

/// One of the block's numbered barriers, which waits for `count` threads, or for all if that is
/// null.
void passNamedBarrier(SymbolicThread& thread, const clang::Stmt* call, Term number, Term count,
                      Half half);
void passGroupBarrier(SymbolicThread& thread, const clang::Stmt* call, GroupBarrier barrier,
                      Half half);
/// An arrival that publishes nothing unless a fence comes before it.
void arriveRelaxedAtCluster(SymbolicThread& thread, const clang::Stmt* call);

/// Records a use of the barrier object at `place`, which conflicts with its initialisation unless
/// something orders them; or, with `newCount`, that initialisation. The result's offset is null
/// unless the barrier is one known object.
BarrierId useBarrier(SymbolicThread& thread, const clang::Stmt* call, const Operand& place,
                     Term newCount = {});
/// An operation on an mbarrier. Its phases are not followed.
void useMbarrier(SymbolicThread& thread, const clang::Stmt* call, const Operand& place, Half half,
                 Scope scope = Scope::Block, Term newCount = {});

void commitCopies(SymbolicThread& thread, const clang::Stmt* call);
/// For all closed groups but the last `pending`.
void awaitCopies(SymbolicThread& thread, const clang::Stmt* call, Term pending);

}  // namespace crl
