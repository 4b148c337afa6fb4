#include <llvm/ADT/StringSwitch.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>

#include "executor/code/builtins.h"
#include "executor/code/ptx_compiler.h"
#include "executor/code/translate.h"
#include "executor/code/translator.h"

namespace crl::executor {
namespace {

using llvm::StringRef;

/// LLVM writes operands as `$0` or `${0:x}`, and a dollar as `$$`.
std::string withPtxOperands(StringRef text) {
  std::string result;
  while (!text.empty()) {
    if (text.consume_front("$$")) {
      result += '$';
    } else if (text.consume_front("${")) {
      const auto [inside, rest] = text.split('}');
      if (!inside.starts_with(":")) result += "%" + inside.split(':').first.str();
      text = rest;
    } else {
      result += text.front() == '$' ? '%' : text.front();
      text = text.drop_front();
    }
  }
  return result;
}

/// Without its parameters and template arguments.
std::string baseNameOf(const llvm::Function& function) {
  llvm::ItaniumPartialDemangler demangler;
  std::string name = function.getName().str();
  if (demangler.partialDemangle(name.c_str())) return name;
  const std::unique_ptr<char, decltype(&std::free)> base(
      demangler.getFunctionBaseName(nullptr, nullptr), std::free);
  return base ? base.get() : name;
}

}  // namespace

/// PTX leaves the bits above an instruction's type as they come.
void Translator::clearHighBits(const llvm::CallBase& call, const Slots& out) {
  const Leaves results = leaves(&call);
  for (const auto [leaf, slot] : llvm::zip(results, out)) {
    if (leaf.bits < 64 && leaf.kind != ScalarKind::Float)
      code_.apply(slot, integerOperation("extend", leaf.bits), slot);
  }
}

void Translator::translateAsm(const llvm::CallBase& call, const Slots& out) {
  const auto& statement = *llvm::cast<llvm::InlineAsm>(call.getCalledOperand());
  Slots operands;
  unsigned outputs = 0;
  unsigned inputs = 0;
  for (const llvm::InlineAsm::ConstraintInfo& constraint : statement.ParseConstraints()) {
    if (constraint.Type == llvm::InlineAsm::isClobber) continue;
    if (constraint.Type == llvm::InlineAsm::isOutput && !constraint.isIndirect) {
      if (outputs == out.size()) return code_.unknown("an asm statement with a wide operand");
      operands.push_back(out[outputs++]);
      continue;
    }
    const llvm::Value* argument = call.getArgOperand(inputs++);
    const auto* number = llvm::dyn_cast<llvm::ConstantInt>(argument);
    const Slots slots = slotsOf(argument);
    if (slots.size() != 1) return code_.unknown("an asm statement with a wide operand");
    const bool isImmediate = number != nullptr && number->getBitWidth() > 1;
    operands.push_back(isImmediate ? code_.constant(number->getSExtValue()) : slots[0]);
    if (unsigned tied = 0;
        !llvm::isa<llvm::UndefValue>(argument) && llvm::to_integer(constraint.Codes.front(), tied))
      code_.move(operands[tied], slots[0]);
  }
  if (outputs != out.size()) return code_.unknown("an asm statement with a wide operand");
  compilePtx(withPtxOperands(statement.getAsmString()), operands, code_);
  clearHighBits(call, out);
}

bool Translator::translateOverflow(const llvm::CallBase& call, const Slots& out) {
  const auto* checked = llvm::dyn_cast<llvm::WithOverflowInst>(&call);
  if (checked == nullptr || out.size() != 2) return false;
  const unsigned bits = checked->getLHS()->getType()->getScalarSizeInBits();
  if (bits > 32) return false;
  const auto widened = [&](Slot slot) {
    Operation extension = integerOperation("extend", bits, checked->isSigned());
    extension.resultBits = 64;
    return code_.compute(extension, slot);
  };
  const Slot exact =
      code_.compute(llvm::Instruction::getOpcodeName(checked->getBinaryOp()), 64,
                    widened(slotOf(checked->getLHS())), widened(slotOf(checked->getRHS())));
  code_.apply(out[0], integerOperation("extend", bits), exact);
  code_.apply(out[1], integerOperation("ne", 64), exact, widened(exact));
  return true;
}

/// Those of LLVM itself.
bool Translator::translateIntrinsic(const llvm::CallBase& call, const Slots& out) {
  const auto argument = [&](unsigned index) { return slotOf(call.getArgOperand(index)); };
  if (const auto* bytes = llvm::dyn_cast<llvm::MemIntrinsic>(&call)) {
    code_.effect(
        {.kind = llvm::isa<llvm::MemSetInst>(bytes) ? EffectKind::Fill : EffectKind::Copy,
         .in = {argument(0), argument(1), argument(2)},
         .alignment = static_cast<std::uint32_t>(bytes->getDestAlign().valueOrOne().value())});
    return true;
  }
  const StringRef name = call.getCalledFunction()->getName().split('.').second.split('.').first;
  if (name == "assume" || name == "trap" || name == "debugtrap") {
    code_.effect({EffectKind::Trap,
                  {name == "assume" ? code_.compute("cnot", 1, argument(0)) : code_.constant(1)}});
    return true;
  }
  if (llvm::is_contained({"expect", "launder", "strip", "annotation", "ptr"}, name)) {
    code_.move(out[0], argument(0));
    return true;
  }
  if (llvm::is_contained({"lifetime", "invariant", "dbg", "experimental", "var", "stacksave",
                          "stackrestore", "prefetch", "donothing"},
                         name))
    return true;
  if (translateOverflow(call, out)) return true;
  if (const std::optional<Format> format = formatOf(call.getType())) {
    const StringRef function = llvm::StringSwitch<StringRef>(name)
                                   .Case("fmuladd", "fma")
                                   .Cases({"minnum", "minimumnum"}, "fmin")
                                   .Cases({"maxnum", "maximumnum"}, "fmax")
                                   .Default(name);
    return applyToEach(floatOperation(function, *format), call, call.arg_size(), out);
  }
  const unsigned bits = call.getType()->getScalarSizeInBits();
  if (bits == 0 || bits > 64) return false;
  if ((name == "fshl" || name == "fshr") && out.size() == 1) {
    code_.apply(out[0], integerOperation(name == "fshl" ? "shf.l" : "shf.r", bits), argument(1),
                argument(0), code_.compute("rem", bits, argument(2), code_.constant(bits)));
    return true;
  }
  const bool isExtreme = name.ends_with("min") || name.ends_with("max");
  const StringRef function = llvm::StringSwitch<StringRef>(name)
                                 .Case("ctpop", "popc")
                                 .Case("ctlz", "clz")
                                 .Case("cttz", "ctz")
                                 .Case("bitreverse", "brev")
                                 .Default(isExtreme ? name.drop_front() : name);
  return applyToEach(integerOperation(function, bits, name == "abs" || name.starts_with("s")), call,
                     isExtreme ? 2 : 1, out);
}

void Translator::translateCall(const llvm::CallBase& call, const Slots& out) {
  if (call.isInlineAsm()) return translateAsm(call, out);
  const llvm::Function* callee = call.getCalledFunction();
  const StringRef name = callee != nullptr ? callee->getName() : "";
  if (name == kReachMark) return code_.emit({.op = Op::Reach, .index = code_.addSite()});
  if (name == kVagueMark) return code_.vague(out[0]);
  if (name == kReturnMark) return code_.effect({EffectKind::Return});
  if (name == kTrapMark) return code_.effect({EffectKind::Trap, {slotOf(call.getArgOperand(0))}});
  if (name.starts_with("llvm.") && !name.starts_with("llvm.nvvm.") && translateIntrinsic(call, out))
    return;
  Slots in;
  for (const llvm::Value* argument : call.args()) in.append(slotsOf(argument));
  if (callee == nullptr || !callee->isDeclaration())
    return code_.effect({.in = in, .out = out}, Op::Call, slotOf(call.getCalledOperand()));
  const std::string base = baseNameOf(*callee);
  if (compileBuiltin({base, call, in, out}, code_)) return clearHighBits(call, out);
  code_.unknown("a call of '" + base + "', whose body is not in sight");
}

}  // namespace crl::executor
