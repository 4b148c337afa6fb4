#pragma once

#include "model/kernel_model.h"

namespace clang {
class VarDecl;
}  // namespace clang

namespace crl {

/// `variable` has just been initialised with `value`. If the model's last access has copied that
/// from a whole structure, and the code names only some members of `variable`, the others become
/// reads of their own that are never used.
void splitOffUnusedMembers(const clang::VarDecl& variable, const Value& value, KernelModel& model);

}  // namespace crl
