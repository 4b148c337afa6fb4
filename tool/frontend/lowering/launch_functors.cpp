#include "frontend/lowering/interpreter.h"

namespace crl {

std::optional<Operand> Interpreter::callAlgorithm(LibraryCall& /*call*/) { return std::nullopt; }

}  // namespace crl
