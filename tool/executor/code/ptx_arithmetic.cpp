#include <llvm/ADT/StringSwitch.h>

#include <cmath>

#include "executor/code/ptx_compiler.h"

namespace crl::executor {
namespace {

using llvm::StringRef;

constexpr StringRef kCarry = "CC.CF";

/// These touch only registers, or memory that no kernel writes. Their results are not computed.
constexpr StringRef kOnlyComputes[] = {"mma",  "movmatrix", "txq",   "suq",         "dp2a",
                                       "dp4a", "slct",      "szext", "createpolicy"};

std::optional<unsigned> outcomesOf(StringRef test) {
  if (test == "nan") return kUnordered;
  if (test == "num") return kEqual | kLess | kGreater;
  const unsigned unordered = test.consume_back("u") ? kUnordered : 0;
  const unsigned ordered = llvm::StringSwitch<unsigned>(test)
                               .Case("eq", kEqual)
                               .Case("ne", kLess | kGreater)
                               .Case("lt", kLess)
                               .Case("le", kLess | kEqual)
                               .Case("gt", kGreater)
                               .Case("ge", kGreater | kEqual)
                               .Default(0);
  return ordered != 0 ? std::optional(ordered | unordered) : std::nullopt;
}

Rounding roundingOf(const PtxInstruction& instruction) {
  const auto has = [&](StringRef part) { return llvm::is_contained(instruction.opcode, part); };
  if (has("rz")) return Rounding::Zero;
  if (has("rm")) return Rounding::Down;
  return has("rp") ? Rounding::Up : Rounding::Nearest;
}

}  // namespace

bool PtxCompiler::compileMove() {
  const auto sources = ptxRegisters(operand(1));
  const Slots results = targets();
  if (sources.size() <= 1 && results.size() == 1)
    return give(source(sources.empty() ? "" : sources[0]));
  const unsigned width = type().bits / std::max(sources.size(), results.size());
  if (width == 0) return false;
  Slot whole = kZero;
  for (const auto [index, name] : llvm::enumerate(sources)) {
    const Slot part =
        sources.size() > 1 ? code_.compute("extend", width, source(name)) : source(name);
    whole = code_.compute("or", 64, whole,
                          code_.compute("shl", 64, part, code_.constant(index * width)));
  }
  for (const auto [index, result] : llvm::enumerate(results))
    code_.apply(result, integerOperation("shr", 64), whole, code_.constant(index * width));
  return true;
}

bool PtxCompiler::compileConversion() {
  const PtxType to = type(1);
  const PtxType from = type();
  if (to.bits == 0 || has("pack") || from.lanes != 1) return giveVague();
  const auto modes = std::array{"rni", "rzi", "rmi", "rpi"};
  const auto mode = llvm::find_if(modes, [&](StringRef name) { return has(name); }) - modes.begin();
  const auto convert = [&](Slot value) {
    if (from.format && to.format) {
      value =
          code_.compute(floatToFloat(*from.format, *to.format).rounded(roundingOf(*now_)), value);
      if (mode < 4)
        value = code_.compute(
            floatOperation(std::array{"rint", "trunc", "floor", "ceil"}[mode], *to.format), value);
      return has("sat") ? code_.compute(floatOperation("saturate", *to.format), value) : value;
    }
    if (to.format)
      return code_.compute(
          integerToFloat(from.bits, from.isSigned, *to.format).rounded(roundingOf(*now_)), value);
    Operation widening = integerOperation("extend", from.bits, from.isSigned);
    widening.resultBits = 64;
    value = code_.compute(from.format ? floatToInteger(*from.format, to.bits, to.isSigned,
                                                       static_cast<Rounding>(mode % 4))
                                      : widening,
                          value);
    widening.bits = to.bits;
    widening.isSigned = to.isSigned;
    return code_.compute(widening, value);
  };
  if (has("relu") || has("satfinite") || (has("sat") && !from.format && !to.format))
    return giveVague();
  if (to.lanes == 1) return give(convert(source(1)));
  const Slot high = code_.compute("shl", 64, convert(source(1)), code_.constant(to.bits / 2));
  return give(code_.compute("or", 64, high, convert(source(2))));
}

bool PtxCompiler::compileComparison() {
  const PtxType compared = type();
  if (now_->opcode.size() < 2 || compared.bits == 0) return false;
  if (compared.lanes != 1) return giveVague();
  const StringRef test = llvm::StringSwitch<StringRef>(now_->opcode[1])
                             .Case("lo", "lt")
                             .Case("ls", "le")
                             .Case("hi", "gt")
                             .Case("hs", "ge")
                             .Default(now_->opcode[1]);
  const std::optional<unsigned> outcomes = outcomesOf(test);
  const Operation operation = compared.format
                                  ? floatComparison(outcomes.value_or(0), *compared.format)
                                  : integerOperation(test, compared.bits, compared.isSigned);
  if (!outcomes || operation.function == nullptr) return false;
  const Slot holds = code_.compute(operation, source(1), source(2));
  const auto combined = [&](Slot truth) {
    for (const StringRef logic : {"and", "or", "xor"}) {
      if (has(logic)) return code_.compute(logic, 1, truth, source(3));
    }
    return truth;
  };
  if (family() == "set") {
    const std::optional<Format> format = type(1).format;
    return give(
        code_.select(combined(holds), code_.constant(format ? encode(1, *format) : ~0ULL), kZero));
  }
  const Slots results = targets();
  const Slot first = combined(holds);
  if (results.size() > 1) code_.move(results[1], combined(code_.compute("cnot", 1, holds)));
  return give(first);
}

bool PtxCompiler::compileFloat() {
  const PtxType real = type();
  if (family() == "testp") {
    const Slot size = code_.compute(floatOperation("fabs", *real.format), source(1));
    const unsigned outcomes = has("finite")       ? kLess
                              : has("infinite")   ? kEqual
                              : has("notanumber") ? kUnordered
                                                  : 0;
    if (outcomes == 0) return giveVague();
    return give(code_.compute(floatComparison(outcomes, *real.format), size,
                              code_.constant(encode(INFINITY, *real.format))));
  }
  const StringRef name = llvm::StringSwitch<StringRef>(family())
                             .Case("mad", "fma")
                             .Case("min", has("NaN") ? "minimum" : "fmin")
                             .Case("max", has("NaN") ? "maximum" : "fmax")
                             .Case("abs", "fabs")
                             .Case("ex2", "exp2")
                             .Case("lg2", "log2")
                             .Default(family());
  Operation operation = floatOperation(name, *real.format, real.lanes).rounded(roundingOf(*now_));
  operation.flushes = has("ftz") && real.format != Format::Double;
  if (operation.function == nullptr) return false;
  if (has("relu") || has("xorsign") || (operandCount() > 3 && name != "fma")) return giveVague();
  // PTX has the sign first, and C the magnitude.
  const bool isSwapped = name == "copysign";
  const Slot result = code_.compute(operation, source(isSwapped ? 2 : 1),
                                    sourceOr(isSwapped ? 1 : 2, 0), sourceOr(3, 0));
  return give(has("sat")
                  ? code_.compute(floatOperation("saturate", *real.format, real.lanes), result)
                  : result);
}

bool PtxCompiler::compileWithCarry(Slot a, Slot b) {
  const unsigned bits = type().bits;
  const bool subtracts = family().starts_with("sub");
  const Slot carry = family().ends_with("c") ? target(kCarry) : kZero;
  const StringRef name = subtracts ? "sub" : "add";
  const Slot partial = code_.compute(name, bits, a, b);
  const Slot whole = code_.compute(name, bits, partial, carry);
  if (has("cc")) {
    const StringRef wraps = subtracts ? "gt" : "lt";
    code_.move(target(kCarry), code_.compute("or", 1, code_.compute(wraps, bits, partial, a),
                                             code_.compute(wraps, bits, whole, partial)));
  }
  return give(whole);
}

bool PtxCompiler::compileProduct() {
  const PtxType factors = type();
  const bool isShort = family().ends_with("24");
  if (isShort && has("hi")) return giveVague();
  Operation product = integerOperation(has("hi") ? "mul.hi" : "mul.wide",
                                       isShort ? 24 : factors.bits, factors.isSigned);
  product.resultBits = std::min(factors.bits * (has("wide") ? 2 : 1), 64U);
  const Slot result = code_.compute(product, source(1), source(2));
  if (family().starts_with("mul")) return give(result);
  return has("wide") ? give(code_.compute("add", 64, result, source(3)))
                     : compileWithCarry(result, source(3));
}

bool PtxCompiler::compileBits() {
  const PtxType word = type();
  if (family() == "bfi") {
    const Slot position = code_.compute("extend", 8, source(3));
    const Slot mask =
        code_.compute("bmsk", word.bits, position, code_.compute("extend", 8, source(4)));
    const Slot field = code_.compute("shl", word.bits, source(1), position);
    Operation blend = integerOperation("lop3", word.bits);
    blend.mode = 0xca;
    return give(code_.compute(blend, mask, field, source(2)));
  }
  if (family() == "shf") {
    const Slot amount =
        has("wrap") ? code_.compute("and", 32, source(3), code_.constant(31)) : source(3);
    return give(code_.compute(has("l") ? "shf.l" : "shf.r", 32, source(1), source(2), amount));
  }
  Operation operation = integerOperation(family(), word.bits, word.isSigned);
  if (operation.function == nullptr) return false;
  const bool isUnusual = has("sat") || has("shiftamt") || has("relu") || has("wrap") ||
                         (family() == "prmt" && now_->opcode.size() > 2);
  if (isUnusual) return giveVague();
  if (family() == "lop3") {
    const auto table = code_.constantIn(source(4));
    if (!table) return false;
    operation.mode = *table;
  }
  return give(code_.compute(operation, source(1), sourceOr(2, 0), sourceOr(3, 0)));
}

bool PtxCompiler::compileSpaces() {
  if (!llvm::is_contained({"isspacep", "cvta", "mapa", "getctarank"}, family())) return false;
  const Slot value = source(1);
  if (family() == "cvta") {
    if (!isShared()) return give(value);
    return give(has("to") ? code_.compute("extend", 32, value) : code_.fromShared(value));
  }
  const auto rank = [&] { return code_.compute("shr", 32, value, code_.constant(kRankShift)); };
  if (family() == "isspacep") {
    const Slot region = code_.compute("shr", 64, value, code_.constant(kRegionShift));
    if (has("global")) return give(code_.compute("ge", 64, region, code_.constant(kFirstBuffer)));
    if (!isShared() && !has("local")) return give(kZero);
    const Slot isThere =
        code_.compute("eq", 64, region, code_.constant(isShared() ? kShared : kLocal));
    if (!isShared() || has("shared::cluster")) return give(isThere);
    return give(code_.compute(
        "and", 1, isThere,
        code_.compute("eq", 32, rank(), code_.special(Op::BlockRegister, kClusterRank))));
  }
  code_.program.usesClusters = true;
  if (family() == "getctarank") return give(rank());
  const Slot offset =
      code_.compute("and", 64, value, code_.constant(~(Address{0xff} << kRankShift)));
  return give(code_.compute("or", 64, offset,
                            code_.compute("shl", 32, source(2), code_.constant(kRankShift))));
}

bool PtxCompiler::compileArithmetic() {
  const StringRef name = family();
  const bool isVideo = name.starts_with("v") && name != "vote";
  if (isVideo || llvm::is_contained(kOnlyComputes, name) || has("mma")) return giveVague();
  if (name == "mov") return compileMove();
  if (name == "cvt") return compileConversion();
  if (name == "setp" || name == "set") return compileComparison();
  if (name == "selp")
    return give(code_.select(code_.compute("extend", 1, source(3)), source(1), source(2)));
  if (compileSpaces()) return true;
  if (type().bits == 0)
    return llvm::is_contained({"add", "sub", "min", "max"}, name) && giveVague();
  if (type().format) return compileFloat();
  if (name.starts_with("mul") || name.starts_with("mad")) return compileProduct();
  if (has("cc") || name == "addc" || name == "subc") return compileWithCarry(source(1), source(2));
  return compileBits();
}

}  // namespace crl::executor
