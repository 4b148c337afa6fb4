// Feeds arbitrary bytes to the parser of inline PTX. docs/testing.md has the command.

#include "fuzz/require.h"
#include "ptx/syntax.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const llvm::StringRef text(data, size);
  for (const crl::PtxInstruction& instruction : crl::parsePtx(text)) {
    require(!instruction.opcode.empty() && text.contains(instruction.opcode.front()));
    require(instruction.width() >= 0 && instruction.width() % instruction.vectorLength() == 0);
    require(instruction.addresses.size() <= instruction.operands.size());
    for (const llvm::StringRef operand : instruction.operands) {
      require(!operand.empty() && text.contains(operand));
      require(!crl::ptxOperandNumber(operand) || operand.starts_with("%"));
    }
  }
  return 0;
}
