#include "frontend/inline_ptx/ptx.h"

#include <llvm/ADT/StringExtras.h>

#include "frontend/inline_ptx/ptx_run.h"
#include "frontend/library/ids.h"
#include "frontend/library/sync_events.h"

namespace crl {
namespace {

std::string operandName(std::size_t number) { return "%" + std::to_string(number); }

}  // namespace

PtxRun::PtxRun(SymbolicThread& thread, const clang::GCCAsmStmt& statement,
               llvm::ArrayRef<Operand> operands)
    : thread_(thread),
      statement_(statement),
      operands_(operands),
      reached_(thread.pool.boolean(true)),
      runs_(reached_),
      loopsEnded_(reached_) {
  for (const auto [index, operand] : llvm::enumerate(operands)) {
    if (index >= statement.getNumOutputs() || statement.isOutputPlusConstraint(index))
      registers_[operandName(index)] = thread.term(operand);
  }
  // An input whose constraint is a number starts in the register of that output.
  for (unsigned input = 0; input < statement.getNumInputs(); ++input) {
    unsigned output = 0;
    if (llvm::StringRef(statement.getInputConstraint(input)).getAsInteger(10, output)) continue;
    const Term value = registers_.lookup(operandName(statement.getNumOutputs() + input));
    registers_[operandName(output)] = value;
  }
}

void PtxRun::execute() {
  const std::string text = statement_.getAsmString();
  const std::vector<PtxInstruction> instructions = parsePtx(text);
  for (const auto [index, instruction] : llvm::enumerate(instructions)) {
    ++ordinal_;
    for (const llvm::StringRef label : instruction.labels) {
      if (const Term arriving = jumps_.lookup(label); arriving.exists())
        reached_ = beyond(reached_ || arriving, loopsEnded_);
      enterLoop(llvm::ArrayRef(instructions).drop_front(index), label);
    }
    const Term holds = instruction.predicate.empty() ? thread_.pool.boolean(true)
                                                     : truth(valueOf(instruction.predicate));
    runs_ = reached_ && holds;
    if (instruction.opcode[0] == "bra") {
      branch(instruction, holds);
    } else {
      thread_.run.branch(runs_, [&] { step(instruction); }, [] {});
    }
  }
  for (unsigned index = 0; index < statement_.getNumOutputs(); ++index) {
    const Operand& output = operands_[index];
    thread_.store(output, thread_.scalar(valueOf(operandName(index)), output.type).value,
                  &statement_);
  }
}

/// A loop's body runs once, for its last iteration, so what it carries along is not known.
void PtxRun::enterLoop(llvm::ArrayRef<PtxInstruction> rest, llvm::StringRef label) {
  passedLabels_.push_back(label);
  const auto jumpsBack = [&](Instruction i) {
    return i.opcode[0] == "bra" && llvm::is_contained(i.operands, label);
  };
  while (!rest.empty() && !jumpsBack(rest.back())) rest = rest.drop_back();
  for (Instruction instruction : rest) {
    for (const llvm::StringRef name : instruction.results()) registers_[name] = unknown(name);
    if (llvm::is_contained({"bar", "barrier", "cp"}, instruction.opcode[0]))
      thread_.run.noteGap("a loop of inline PTX in it holds a barrier or a copy", true);
  }
}

void PtxRun::branch(Instruction instruction, Term taken) {
  const llvm::StringRef label = instruction.operands.empty() ? "" : instruction.operands[0];
  if (llvm::is_contained(passedLabels_, label)) {
    if (runs_.has(kWritten))
      addSync(thread_, &statement_, {.kind = SyncKind::Spin, .condition = !runs_});
    loopsEnded_ = loopsEnded_ && !runs_;
  } else {
    Term& arriving = jumps_[label];
    arriving = arriving.exists() ? arriving || runs_ : runs_;
  }
  reached_ = beyond(reached_ && !taken, loopsEnded_);
}

void PtxRun::step(Instruction instruction) {
  const llvm::StringRef name = instruction.opcode[0];
  Run& run = thread_.run;
  if (name == "trap") {
    run.require(thread_.pool.boolean(false));
  } else if (name == "exit") {
    run.noteExit(thread_.pool.boolean(true));
    run.jump(run.kernelEnd(), thread_.pool.boolean(true));
  } else if (name == "call" || name == "ret" || name == "brx") {
    run.noteGap("its inline PTX holds a '" + name.str() + "'", true);
  } else if (!compute(instruction) && !exchange(instruction) && !synchronise(instruction) &&
             !access(instruction)) {
    unmodelled(instruction);
  }
}

/// It may use any memory that it names, and synchronise in any way.
void PtxRun::unmodelled(Instruction instruction) {
  const bool storesFirst =
      !instruction.operands.empty() && instruction.operands[0].starts_with("[");
  const bool onlyLoads = !storesFirst && llvm::any_of(instruction.opcode, [](llvm::StringRef part) {
    return part.starts_with("ld") || part == "load" || part == "suld";
  });
  for (const PtxAddress& address : instruction.addresses)
    touch(address, !onlyLoads, Completion::Unknown);
  thread_.threadIdx(0);
  addOpaque(thread_, &statement_, {Scope::Device}, kBoth,
            "the instruction '" + instruction.opcode[0].str() + "'");
  giveUnknown(instruction);
}

StepKey PtxRun::key(unsigned part) const {
  constexpr unsigned kParts = 8;
  return thread_.run.keyOf(&statement_, ordinal_ * kParts + part);
}

Term PtxRun::unknown(llvm::StringRef name) const {
  return thread_.run.unknown(llvm::hash_combine(key(2), name), kNotModelled);
}

Term PtxRun::valueOf(llvm::StringRef text) {
  if (text.consume_front("!")) return !truth(valueOf(text.ltrim()));
  if (const auto number = ptxInteger(text)) return thread_.pool.constant(*number);
  if (const Term known = registers_.lookup(text); known.exists()) return known;
  if (text == "WARP_SZ") return thread_.pool.constant(kWarpSize);
  // A floating-point literal.
  if (!text.empty() && (llvm::isDigit(text[0]) || text[0] == '-'))
    return thread_.pool.operation(text, {});
  if (!text.starts_with("%") || ptxOperandNumber(text)) return unknown(text);
  return specialRegister(thread_, text.ltrim('%'), llvm::hash_combine(key(4), text));
}

Term PtxRun::operand(Instruction instruction, std::size_t index) {
  return valueOf(index < instruction.operands.size() ? instruction.operands[index] : "");
}

Value PtxRun::bytesOf(llvm::StringRef text, std::int64_t width) {
  const auto names = ptxRegisters(text);
  Value value;
  for (const llvm::StringRef name : names) {
    const std::int64_t size = std::max<std::int64_t>(width / std::ssize(names), 1);
    value.push_back({std::ssize(value) * size, size, valueOf(name)});
  }
  return value;
}

void PtxRun::assign(llvm::StringRef name, Term value) {
  registers_[name] = runs_.isTrue() ? value : ite(runs_, value, valueOf(name));
}

void PtxRun::giveBytes(Instruction instruction, const Value& value, std::int64_t width) {
  const std::int64_t size = width / std::max<std::int64_t>(std::ssize(instruction.results()), 1);
  giveEach(instruction, [&](unsigned index) {
    const Value part = slice(value, index * size, size);
    return part.empty() ? unknown("") : pack(thread_.pool, part, size);
  });
}

void PtxRun::giveEach(Instruction instruction, llvm::function_ref<Term(unsigned)> value) {
  const auto names = instruction.results();
  Terms values;
  for (unsigned index = 0; index < names.size(); ++index) values.push_back(value(index));
  for (const auto [name, term] : llvm::zip(names, values)) assign(name, term);
}

void PtxRun::giveData(Instruction instruction) {
  giveEach(instruction, [&](unsigned index) {
    return thread_.run.groupValue(llvm::hash_combine(key(4), index), {}, kData);
  });
}

void PtxRun::giveUnknown(Instruction instruction) {
  for (const llvm::StringRef name : instruction.results()) assign(name, unknown(name));
}

void runPtx(SymbolicThread& thread, const clang::GCCAsmStmt& statement,
            llvm::ArrayRef<Operand> operands) {
  if (!thread.run.onHost) PtxRun(thread, statement, operands).execute();
}

}  // namespace crl
