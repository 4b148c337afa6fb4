#pragma once

#include "analysis/query/thread_pair.h"
#include "model/conflict.h"
#include "solver/solver.h"

namespace crl {

/// Fills in the witness and the distance of `conflict` from the smallest solution of `query` that
/// can be found.
void addWitness(Conflict& conflict, const Query& query, ThreadPair& pair, Substitution& ofSecond,
                Solver& solver);

}  // namespace crl
