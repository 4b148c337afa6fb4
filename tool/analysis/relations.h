#pragma once

#include <string>
#include <vector>

#include "model/conflict.h"
#include "model/kernel_model.h"

namespace crl {

/// A condition on a kernel's arguments, as a term and as its user would write it.
struct Relation {
  Term condition;
  std::string text;
};

/// A few relations that callers commonly keep and that the witness of `conflict` breaks, the
/// likeliest first: whole tiles, a stride that holds a row, arguments that differ, and a launch
/// without a second or third axis.
std::vector<Relation> relationsAgainst(const Conflict& conflict, const KernelModel& model);

}  // namespace crl
