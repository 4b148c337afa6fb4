#include "executor/code/ptx_compiler.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace crl::executor {
namespace {

using llvm::StringRef;

/// What a kernel learns if it asks how much dynamic shared memory it has.
constexpr std::uint64_t kDynamicSharedBytes = 48 << 10;

PtxType typeNamed(StringRef name) {
  if (name == "pred") return {1};
  PtxType type;
  if (name.consume_back("x2")) type.lanes = 2;
  type.format = llvm::StringSwitch<std::optional<Format>>(name)
                    .Case("f16", Format::Half)
                    .Case("bf16", Format::BFloat)
                    .Case("f32", Format::Float)
                    .Case("f64", Format::Double)
                    .Default(std::nullopt);
  type.isSigned = name.starts_with("s");
  if (type.format) {
    type.bits = bitsOf(*type.format) * type.lanes;
  } else if (name.empty() || !StringRef("bsu").contains(name[0]) || type.lanes != 1 ||
             !llvm::to_integer(name.drop_front(), type.bits) || type.bits > 64) {
    return {};
  }
  return type;
}

}  // namespace

StringRef PtxCompiler::operand(std::size_t index) const {
  return index < operandCount() ? now_->operands[index] : "";
}

PtxType PtxCompiler::type(unsigned fromEnd) const {
  for (const StringRef part : llvm::reverse(now_->opcode)) {
    const PtxType found = typeNamed(part);
    if (found.bits != 0 && fromEnd-- == 0) return found;
  }
  return {};
}

std::optional<Slot> PtxCompiler::specialRegister(StringRef name) {
  const auto [base, axis] = name.split('.');
  const unsigned offset = axis.empty() ? 0 : axis[0] - 'x';
  if (offset > 2) return std::nullopt;
  if (base == "tid") return code_.special(Op::ThreadRegister, kThreadIdx + offset);
  if (base == "warpid") return code_.special(Op::ThreadRegister, kWarp);
  if (base == "laneid") return code_.special(Op::ThreadRegister, kLane);
  if (StringRef test = base; test.consume_front("lanemask")) {
    test = test.drop_front();
    const Slot own = code_.compute("shl", 32, code_.constant(1), *specialRegister("laneid"));
    const Slot below = code_.compute("sub", 32, own, code_.constant(1));
    const Slot upTo = test == "le" || test == "gt" ? code_.compute("or", 32, own, below) : below;
    return test == "eq" ? own : test.starts_with("l") ? upTo : code_.compute("not", 32, upTo);
  }
  const int ofBlock = llvm::StringSwitch<int>(base)
                          .Case("ntid", kBlockDim)
                          .Case("ctaid", kBlockIdx)
                          .Case("nctaid", kGridDim)
                          .Case("cluster_nctaid", kClusterDim)
                          .Case("cluster_ctaid", kIdxInCluster)
                          .Case("clusterid", kClusterIdx)
                          .Case("nclusterid", kClusterCount)
                          .Case("cluster_ctarank", kClusterRank)
                          .Case("cluster_nctarank", kClusterSize)
                          .Case("envreg1", kWorkspaceHigh)
                          .Case("envreg2", kWorkspaceLow)
                          .Default(-1);
  code_.program.usesClusters |= base.contains("cluster");
  if (ofBlock >= 0) return code_.special(Op::BlockRegister, ofBlock + offset);
  if (base == "warpsize") return code_.constant(32);
  if (base == "is_explicit_cluster") return code_.constant(1);
  if (base.starts_with("reserved_smem_offset")) return kZero;
  const Slot result = code_.scratch();
  if (base.starts_with("clock") || base.starts_with("globaltimer")) {
    code_.effect({.kind = EffectKind::Clock, .out = {result}});
  } else if (base.ends_with("smem_size")) {
    code_.vague(result, kDynamicSharedBytes);
  } else if (llvm::is_contained({"smid", "nsmid", "nwarpid", "gridid"}, base)) {
    code_.vague(result, base.starts_with("n") ? 64 : 0);
  } else {
    return std::nullopt;
  }
  return result;
}

Slot PtxCompiler::source(StringRef text) {
  text = text.trim();
  if (text.consume_front("!")) return code_.compute("cnot", 1, source(text));
  if (const auto number = ptxOperandNumber(text); number && *number < operands_.size())
    return operands_[*number];
  if (text == "WARP_SZ") return code_.constant(32);
  const std::optional<Format> format = type().format;
  std::uint64_t bits = 0;
  if ((text.starts_with_insensitive("0f") || text.starts_with_insensitive("0d")) &&
      llvm::to_integer(text.drop_front(2), bits, 16))
    return code_.constant(bits);
  if (double real = 0; format && !text.starts_with("0x") && llvm::to_float(text, real))
    return code_.constant(encode(real, *format));
  if (const auto number = ptxInteger(text)) return code_.constant(*number);
  if (llvm::to_integer(text.rtrim("U"), bits)) return code_.constant(bits);
  if (const auto known = code_.ptxRegisters.find(text); known != code_.ptxRegisters.end())
    return known->second;
  if (text.starts_with("%")) {
    if (const auto special = specialRegister(text.drop_front())) return *special;
  }
  const bool isName =
      !text.empty() && llvm::all_of(text, [](char c) { return llvm::isAlnum(c) || c == '_'; });
  if (isName && text_.contains(".reg")) return target(text);
  unreadable_ = text.empty() ? "an operand" : text;
  return kZero;
}

Slot PtxCompiler::sourceOr(std::size_t index, std::uint64_t otherwise) {
  return index < operandCount() ? source(index) : code_.constant(otherwise);
}

Slot PtxCompiler::target(StringRef name) {
  if (name == "_") return kSink;
  if (const auto number = ptxOperandNumber(name); number && *number < operands_.size()) {
    // Code that writes to an input must not change a constant.
    return code_.constantIn(operands_[*number]) ? kSink : operands_[*number];
  }
  const auto [entry, isNew] = code_.ptxRegisters.try_emplace(name);
  if (isNew) entry->second = code_.permanent();
  return entry->second;
}

Slots PtxCompiler::targets(std::size_t count) {
  Slots slots;
  for (const StringRef name : ptxRegisters(operand(0))) slots.push_back(target(name));
  if (slots.size() < count) slots.resize(count, kSink);
  return slots;
}

bool PtxCompiler::isShared() const {
  return llvm::any_of(now_->opcode, [](StringRef part) { return part.starts_with("shared"); });
}

Slot PtxCompiler::address(std::size_t index, bool isShared) {
  Slot sum = kZero;
  for (const StringRef term : llvm::split(operand(index).trim("[]").split(',').first, '+')) {
    const auto number = ptxInteger(term.trim());
    const Slot value = number ? code_.constant(*number) : source(term);
    sum = sum == kZero ? value : code_.compute("add", 64, sum, value);
  }
  return isShared ? code_.fromShared(sum) : sum;
}

Scope PtxCompiler::scope(Scope otherwise) const {
  if (has("cta")) return Scope::Block;
  if (has("cluster")) return Scope::Cluster;
  return has("gpu") || has("gl") || has("sys") ? Scope::Device : otherwise;
}

unsigned PtxCompiler::ordering() const {
  const bool doesBoth = has("acq_rel") || has("sc");
  return (doesBoth || has("acquire") ? kAcquires : 0) |
         (doesBoth || has("release") ? kReleases : 0);
}

bool PtxCompiler::give(Slot value) {
  code_.move(targets()[0], value);
  return true;
}

bool PtxCompiler::giveVague() {
  const std::uint64_t bits = has("f32") ? encode(0.5, Format::Float) : 0;
  for (const Slot result : targets()) code_.vague(result, bits);
  return true;
}

bool PtxCompiler::add(Effect effect) {
  if (unreadable_.empty()) code_.effect(std::move(effect));
  return true;
}

void PtxCompiler::compile() {
  unreadable_ = "";
  const bool isKnown = compileAsync() || compileMemory() || compileSync() || compileArithmetic();
  if (isKnown && unreadable_.empty()) return;
  code_.unknown("the PTX instruction '" + llvm::join(now_->opcode, ".") + "'" +
                (isKnown ? " with '" + unreadable_.str() + "'" : ""));
}

void PtxCompiler::run() {
  // A label at the end needs an instruction to stand on.
  const std::string text = text_.str() + "\n; nanosleep 0;";
  const std::vector<PtxInstruction> instructions = parsePtx(text);
  llvm::StringMap<Assembler::Label> labels;
  for (const PtxInstruction& instruction : instructions) {
    for (const StringRef name : instruction.labels) labels[name] = code_.newLabel();
  }
  const Assembler::Label end = code_.newLabel();
  for (const PtxInstruction& instruction : instructions) {
    now_ = &instruction;
    for (const StringRef name : instruction.labels) code_.place(labels[name]);
    const bool isPlain = instruction.predicate.empty();
    const Slot condition = isPlain ? code_.constant(1) : source(instruction.predicate);
    if (family() == "bra" && labels.contains(operand(0))) {
      const Assembler::Label next = code_.newLabel();
      code_.branch(condition, labels[operand(0)], next, end);
      code_.place(next);
    } else if (isPlain) {
      compile();
    } else {
      code_.when(condition, [&] { compile(); });
    }
  }
  code_.place(end);
  if (!labels.empty()) code_.emit({Op::Join});
}

void compilePtx(StringRef text, llvm::ArrayRef<Slot> operands, Assembler& code) {
  PtxCompiler(text, operands, code).run();
}

}  // namespace crl::executor
