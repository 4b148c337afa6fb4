#include "ptx/syntax.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace crl {
namespace {

constexpr llvm::StringLiteral kSpace = " \t\r\n";

/// Of the comment that `text` starts with, or 0.
std::size_t commentLength(llvm::StringRef text) {
  if (text.starts_with("//")) return text.split('\n').first.size();
  if (!text.starts_with("/*")) return 0;
  return text.size() - text.drop_front(2).split("*/").second.size();
}

llvm::StringRef skipPreamble(llvm::StringRef text, PtxInstruction& next) {
  while (true) {
    text = text.ltrim(" \t\r\n{};");
    const llvm::StringRef name = text.take_front(text.find_first_of(".:;/[ \t\r\n"));
    llvm::StringRef afterName = text.drop_front(name.size()).ltrim(kSpace);
    if (const std::size_t length = commentLength(text)) {
      text = text.drop_front(length);
    } else if (afterName.consume_front(":")) {
      next.labels.push_back(name);
      text = afterName;
    } else {
      return text;
    }
  }
}

/// Returns what follows the statement.
llvm::StringRef readOperands(llvm::StringRef text, PtxInstruction& instruction) {
  int depth = 0;
  std::size_t start = 0;
  std::size_t end = 0;  // Of the operand so far, without spaces and comments around it.
  for (std::size_t i = 0;; ++i) {
    const char c = i < text.size() ? text[i] : ';';
    depth += static_cast<int>(c == '{' || c == '[') - static_cast<int>(c == '}' || c == ']');
    if (const std::size_t length = commentLength(text.substr(i))) {
      i += length - 1;
    } else if (c == ';' || (c == ',' && depth <= 0)) {
      if (start < end) instruction.operands.push_back(text.slice(start, end));
      if (c == ';') return text.substr(i + 1);
      start = end;
    } else if (!kSpace.contains(c)) {
      if (start == end) start = i;
      end = i + 1;
    }
  }
}

PtxAddress parseAddress(llvm::StringRef operand) {
  const auto [base, offset] = operand.trim("[]").split('+');
  std::int32_t bytes = 0;
  if (!offset.empty() && offset.trim(kSpace).getAsInteger(0, bytes)) return {};
  return {base.trim(kSpace), bytes};
}

}  // namespace

std::optional<unsigned> ptxOperandNumber(llvm::StringRef operand) {
  operand = operand.trim(kSpace);
  unsigned number = 0;
  if (!operand.consume_front("%") || operand.getAsInteger(10, number)) return std::nullopt;
  return number;
}

llvm::SmallVector<llvm::StringRef, 4> ptxRegisters(llvm::StringRef operand) {
  llvm::SmallVector<llvm::StringRef, 4> names;
  llvm::SplitString(operand, names, "{},| \t\r\n");
  return names;
}

std::optional<std::int64_t> ptxInteger(llvm::StringRef operand) {
  operand.consume_back("U");
  std::int64_t number = 0;
  if (operand.getAsInteger(0, number)) return std::nullopt;
  return number;
}

llvm::SmallVector<llvm::StringRef, 4> PtxInstruction::results() const {
  const bool onlyReads = llvm::is_contained({"bra", "nanosleep"}, opcode[0]) || has("wait_group") ||
                         has("dealloc") || (opcode[0].starts_with("bar") && !has("red"));
  if (onlyReads || operands.empty() || operands[0].starts_with("[")) return {};
  return ptxRegisters(operands[0]);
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
  PtxInstruction instruction;
  while (!(text = skipPreamble(text, instruction)).empty()) {
    if (text.consume_front("@")) {
      instruction.predicate = text.take_front(text.find_first_of(kSpace));
      text = skipPreamble(text.drop_front(instruction.predicate.size()), instruction);
    }
    const llvm::StringRef opcode = text.take_front(text.find_first_of(" \t\r\n[{%;/"));
    text = readOperands(text.drop_front(opcode.size()), instruction);
    if (opcode.empty() || opcode.starts_with(".")) {
      instruction = {.labels = instruction.labels};
      continue;
    }
    opcode.split(instruction.opcode, '.');
    for (const llvm::StringRef operand : instruction.operands) {
      if (operand.starts_with("[")) instruction.addresses.push_back(parseAddress(operand));
    }
    instructions.push_back(std::exchange(instruction, {}));
  }
  return instructions;
}

}  // namespace crl
