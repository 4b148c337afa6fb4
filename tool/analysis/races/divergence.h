#pragma once

#include "analysis/query/evidence.h"
#include "analysis/query/thread_pair.h"
#include "model/conflict.h"
#include "solver/solver.h"

namespace crl {

/// Whether the pair's first thread can reach `barrier` while the second, of its group, skips it.
Evidence divergenceOf(const Sync& barrier, ThreadPair& pair, Solver& solver);

/// Adds to `verdict` the barriers that one thread can, or perhaps can, reach while another of its
/// group skips them, one for each site.
void findDivergentBarriers(ThreadPair& inOneBlock, ThreadPair& inTwoBlocks, Solver& solver,
                           KernelVerdict& verdict);

}  // namespace crl
