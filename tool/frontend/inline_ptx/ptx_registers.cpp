#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include "frontend/inline_ptx/ptx_run.h"
#include "frontend/library/ids.h"

// The PTX instructions that touch only registers: this thread's, or those of its warp.

namespace crl {
namespace {

/// Their results are functions of their operands alone.
bool isPure(llvm::StringRef name) {
  static constexpr llvm::StringLiteral kNames =
      "abs add and bfe bfi bfind bmsk brev clz cnot copysign cos createpolicy cvt cvta div dp2a "
      "dp4a ex2 fma fns isspacep lg2 lop3 mad mad24 max min mov mul mul24 neg not or popc prmt rcp "
      "rem rsqrt sad selp set setp shf shl shr sin slct sqrt sub szext tanh testp xor vabsdiff "
      "vabsdiff2 vabsdiff4 vadd vadd2 vadd4 vavrg2 vavrg4 vmad vmax vmax2 vmax4 vmin vmin2 vmin4 "
      "vset vset2 vset4 vshl vshr vsub vsub2 vsub4";
  return llvm::is_contained(llvm::split(kNames, ' '), name);
}

std::optional<IntegerType> integerType(llvm::StringRef name) {
  IntegerType type{.isSigned = name.starts_with("s")};
  if (name.empty() || !llvm::is_contained({'b', 's', 'u'}, name[0]) ||
      name.drop_front().getAsInteger(10, type.bits) || type.bits < 8 || type.bits > 64) {
    return std::nullopt;
  }
  return type;
}

/// Null for any other operation.
Term combineConditions(llvm::StringRef name, Term a, Term b) {
  if (name == "and") return truth(a) && truth(b);
  if (name == "or") return truth(a) || truth(b);
  return name == "xor" ? ne(truth(a), truth(b)) : Term();
}

}  // namespace

/// Null unless a `setp` compares integers.
Term PtxRun::comparison(Instruction instruction) {
  const auto type = integerType(instruction.opcode.back());
  if (!type || instruction.opcode.size() < 3) return {};
  const Term a = normalise(operand(instruction, 1), *type);
  const Term b = normalise(operand(instruction, 2), *type);
  const Term holds = llvm::StringSwitch<Term>(instruction.opcode[1])
                         .Case("eq", eq(a, b))
                         .Case("ne", ne(a, b))
                         .Cases({"lt", "lo"}, lt(a, b))
                         .Cases({"le", "ls"}, le(a, b))
                         .Cases({"gt", "hi"}, lt(b, a))
                         .Cases({"ge", "hs"}, le(b, a))
                         .Default({});
  if (!holds.exists() || instruction.opcode.size() == 3) return holds;
  return combineConditions(instruction.opcode[2], holds, operand(instruction, 3));
}

/// Null unless the one result is integer arithmetic, a condition or a copy.
Term PtxRun::integerResult(Instruction instruction) {
  const llvm::StringRef name = instruction.opcode[0];
  const auto source = [&](std::size_t index) { return operand(instruction, index); };
  if (name == "setp") return comparison(instruction);
  if (name == "cvta") return source(1);
  if (name == "selp") return ite(truth(source(3)), source(1), source(2));
  if (instruction.has("pred"))
    return name == "not" ? !truth(source(1)) : combineConditions(name, source(1), source(2));
  const auto type = integerType(instruction.opcode.back());
  if (!type) return {};
  if (instruction.opcode.size() == 3) {
    const auto target = integerType(instruction.opcode[1]);
    if (name == "cvt" && target)
      return source(1).has(kAddress) ? source(1) : convert(source(1), *type, *target);
    if (!instruction.has("lo") && !instruction.has("wide")) return {};
    if (name == "mul") return source(1) * source(2);
    return name == "mad" ? source(1) * source(2) + source(3) : Term();
  }
  if (name == "bfe" && !type->isSigned && !source(1).has(kData) &&
      source(2)->range.within({0, type->bits - 1}) &&
      source(3)->range.within({0, type->bits / 2})) {
    return mod(div(source(1), pow2(source(2))), pow2(source(3)));
  }
  if (instruction.opcode.size() != 2 || instruction.operands.size() != 3) return {};
  const Term a = source(1);
  const Term b = source(2);
  if (name == "add") return a + summand(b, *type);
  if (name == "sub") return a - summand(b, *type);
  if (name == "and") return bitAnd(a, b);
  if (name == "or") return bitOr(a, b);
  if (name == "xor") return bitXor(a, b);
  if (a.has(kData) || !b->range.within({0, type->bits - 1})) return {};
  if (name == "shl") return a * pow2(b);
  return name == "shr" ? div(normalise(a, *type), pow2(b)) : Term();
}

bool PtxRun::compute(Instruction instruction) {
  const llvm::StringRef name = instruction.opcode[0];
  if (llvm::is_contained({"addc", "subc", "madc", "getctarank"}, name)) {
    giveUnknown(instruction);
    return true;
  }
  if (instruction.operands.size() < 2) return false;
  if (name == "mapa") {
    const Term remote = inAnotherBlock(thread_, operand(instruction, 1), key(4));
    giveEach(instruction, [&](unsigned) { return remote; });
    return true;
  }
  if (!isPure(name)) return false;
  if (name == "mov") {
    const std::int64_t width = std::max<std::int64_t>(instruction.width(), 1);
    giveBytes(instruction, bytesOf(instruction.operands[1], width), width);
    return true;
  }
  const Term exact = instruction.results().size() == 1 ? integerResult(instruction) : Term();
  giveEach(instruction, [&](unsigned index) {
    if (exact.exists()) return exact;
    Terms inputs{thread_.pool.constant(index)};
    for (const llvm::StringRef source : llvm::drop_begin(instruction.operands)) {
      for (const llvm::StringRef part : ptxRegisters(source)) inputs.push_back(valueOf(part));
    }
    return thread_.pool.operation(llvm::join(instruction.opcode, "."), inputs);
  });
  return true;
}

bool PtxRun::exchange(Instruction instruction) {
  const llvm::StringRef name = instruction.opcode[0];
  Shuffles& shuffles = thread_.shuffles;
  const auto maskAt = [&](std::size_t index) {
    const Term mask = index < instruction.operands.size() ? operand(instruction, index) : Term();
    return mask.exists() && namesAllLanes(mask) ? Term() : mask;
  };
  if (name == "mma" || name == "movmatrix" || (name == "wmma" && instruction.has("mma"))) {
    giveData(instruction);
    return true;
  }
  Term first;
  Term second;
  if (name == "shfl") {
    // The last lane of a segment, and above that the bits of a lane that select the segment.
    const std::int64_t control = operand(instruction, 3).constant().value_or(-1);
    const std::int64_t width = kWarpSize - (control >> 8U & (kWarpSize - 1));
    Shuffle kind = instruction.has("up") ? Shuffle::Up : Shuffle::Down;
    if (instruction.has("idx")) kind = Shuffle::Index;
    if (instruction.has("bfly")) kind = Shuffle::Butterfly;
    if (control >= 0 && (control & (width - 1)) == (kind == Shuffle::Up ? 0 : width - 1)) {
      first = shuffles.shuffle(key(4), kind, operand(instruction, 1), operand(instruction, 2),
                               thread_.pool.constant(width));
    }
  } else if (name == "vote") {
    Vote kind = instruction.has("any") ? Vote::Any : Vote::All;
    if (instruction.has("uni")) kind = Vote::Uniform;
    if (instruction.has("ballot")) kind = Vote::Ballot;
    first = shuffles.vote(key(4), kind, truth(operand(instruction, 1)), maskAt(2));
  } else if (name == "redux") {
    if (instruction.has("add")) shuffles.handOver(operand(instruction, 1));
    first = shuffles.reduceAmong(key(4), operand(instruction, 1), maskAt(2));
  } else if (name == "activemask") {
    first = shuffles.activeMask(key(4));
  } else if (name == "elect") {
    // Any lane may be chosen, but always the same one for the same mask.
    const Symbol leader{Role::Operation, "the elected lane", {0, kWarpSize - 1}, -1, 0, kData};
    first = thread_.pool.apply(thread_.run.symbolAt(llvm::hash_value(leader.name), leader),
                               operand(instruction, 1));
    second = eq(thread_.lane(), first);
  } else if (name != "match") {
    return false;
  }
  thread_.threadIdx(0);
  giveEach(instruction, [&](unsigned index) {
    const Term known = index == 0 ? first : second;
    return known.exists() ? known : unknown(instruction.results()[index]);
  });
  return true;
}

}  // namespace crl
