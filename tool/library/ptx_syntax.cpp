#include "library/ptx_syntax.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace crl {
namespace {

constexpr llvm::StringLiteral kSpace = " \t\r\n";

llvm::StringRef skipPreamble(llvm::StringRef text) {
  while (true) {
    text = text.ltrim(" \t\r\n{}");
    const llvm::StringRef word = text.take_front(text.find_first_of(kSpace));
    if (text.starts_with("//")) {
      text = text.split('\n').second;
    } else if (word.contains(':') && !word.contains('.')) {
      text = text.split(':').second;
    } else {
      return text;
    }
  }
}

void splitOperands(llvm::StringRef text, PtxInstruction& instruction) {
  int depth = 0;
  std::size_t start = 0;
  for (std::size_t i = 0; i <= text.size(); ++i) {
    const char c = i < text.size() ? text[i] : ',';
    depth += static_cast<int>(c == '{' || c == '[') - static_cast<int>(c == '}' || c == ']');
    if (c != ',' || (depth > 0 && i < text.size())) continue;
    const llvm::StringRef operand = text.slice(start, i).trim(kSpace);
    if (!operand.empty()) instruction.operands.push_back(operand);
    start = i + 1;
  }
}

PtxAddress parseAddress(llvm::StringRef operand) {
  const auto [base, offset] = operand.trim("[]").split('+');
  std::int32_t bytes = 0;
  if (!offset.empty() && offset.trim(kSpace).getAsInteger(0, bytes)) return {};
  return {ptxOperandNumber(base), bytes};
}

}  // namespace

std::optional<unsigned> ptxOperandNumber(llvm::StringRef operand) {
  operand = operand.trim(kSpace);
  unsigned number = 0;
  if (!operand.consume_front("%") || operand.getAsInteger(10, number)) return std::nullopt;
  return number;
}

std::int64_t PtxInstruction::vectorLength() const {
  if (has("v8")) return 8;
  if (has("v4")) return 4;
  return has("v2") ? 2 : 1;
}

std::int64_t PtxInstruction::width() const {
  llvm::StringRef type = opcode.back();
  const std::int64_t packing = type.consume_back("x2") ? 2 : 1;
  std::uint8_t bits = 0;
  if (type.ltrim("bsuf").getAsInteger(10, bits) || bits < 8) return 0;
  return bits / 8 * packing * vectorLength();
}

std::vector<PtxInstruction> parsePtx(llvm::StringRef text) {
  std::vector<PtxInstruction> instructions;
  while (!(text = skipPreamble(text)).empty()) {
    auto [statement, rest] = text.split(';');
    text = rest;
    PtxInstruction instruction;
    instruction.isPredicated = statement.starts_with("@");
    if (instruction.isPredicated) statement = statement.substr(statement.find_first_of(kSpace)).ltrim(kSpace);
    const llvm::StringRef opcode = statement.take_front(statement.find_first_of(" \t\r\n[{%"));
    if (opcode.empty() || opcode.starts_with(".")) continue;
    opcode.split(instruction.opcode, '.');
    splitOperands(statement.drop_front(opcode.size()), instruction);
    for (const llvm::StringRef operand : instruction.operands) {
      if (operand.starts_with("[")) instruction.addresses.push_back(parseAddress(operand));
    }
    instructions.push_back(std::move(instruction));
  }
  return instructions;
}

}  // namespace crl
