#pragma once

#include "model/kernel_model.h"

namespace crl {

/// The arguments and the extents of the launch that a term depends on.
Terms inputsOf(Term term);

/// How the host computed a parameter or a dimension.
struct Definition {
  Term name;
  Term formula;
};

/// Leaves in the model's facts only what bears on its accesses and barriers, and adds the
/// definitions that tie its parameters to each other. Those in `all` come before their uses.
void keepRelevantFacts(KernelModel& model, llvm::ArrayRef<Definition> all);

}  // namespace crl
