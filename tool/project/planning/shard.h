#pragma once

#include "project/planning/plan.h"
#include "project/setup/request.h"

namespace crl {

/// Cuts a plan down to one shard. Units that can see the same kernel stay together, because its
/// verdict rests on the launches in all of them.
void keepShard(Plan& plan, Shard shard);

}  // namespace crl
