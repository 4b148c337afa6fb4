#include <llvm/ADT/StringExtras.h>

#include "executor/code/ptx_compiler.h"

namespace crl::executor {
namespace {

using llvm::StringRef;

/// Hints, and instructions that concern only time, registers or other launches.
constexpr StringRef kNoEffect[] = {"nanosleep",      "prefetch", "prefetchu",     "setmaxnreg",
                                   "griddepcontrol", "pmevent",  "applypriority", "discard"};

ScalarKind kindOf(const PtxType& type) {
  if (!type.format || type.lanes != 1) return ScalarKind::Integer;
  using enum ScalarKind;
  return std::array{Half, BFloat, Float, Double}[static_cast<int>(*type.format)];
}

}  // namespace

void PtxCompiler::addParts(Effect& effect, llvm::ArrayRef<Slot> slots) const {
  const auto size = static_cast<std::uint8_t>(type().bits / 8);
  for (const Slot slot : slots) {
    effect.parts.push_back({slot, effect.size, size, kindOf(type())});
    effect.size += size;
  }
  effect.alignment = llvm::bit_floor(effect.size);
}

bool PtxCompiler::compileAccess() {
  if (type().bits < 8 || operandCount() < 2 || has("param") || has("bulk")) return false;
  const bool writes = family() == "st";
  Effect effect{.kind = writes ? EffectKind::Store : EffectKind::Load,
                .in = {address(writes ? 0 : 1)},
                .flags = ordering(),
                .scope = scope(Scope::Device)};
  if (has("relaxed") || effect.flags != 0) effect.flags |= kAtomic;
  if (has("volatile") || has("cv") || has("cg") || has("mmio")) effect.flags |= kVolatile;
  if (has("nc")) effect.flags |= kNonCoherent;
  const Slots slots = writes ? llvm::map_to_vector<4>(ptxRegisters(operand(1)),
                                                      [&](StringRef name) { return source(name); })
                             : targets();
  if (slots.empty()) return false;
  addParts(effect, slots);
  add(std::move(effect));
  if (writes || !type().isSigned) return true;
  Operation widening = integerOperation("extend", type().bits, true);
  widening.resultBits = 64;
  for (const Slot slot : slots) code_.apply(slot, widening, slot);
  return true;
}

bool PtxCompiler::compileAtomic() {
  const PtxType word = type();
  const bool gives = family() == "atom";
  const std::size_t first = gives ? 2 : 1;
  Operation operation;
  for (const StringRef name :
       {"add", "sub", "and", "or", "xor", "min", "max", "inc", "dec", "exch", "cas"}) {
    if (!has(name) || word.bits < 16) continue;
    const bool isReal = word.format && name != "exch" && name != "cas";
    operation = isReal ? floatOperation(name.starts_with("m") ? "f" + name.str() : name.str(),
                                        *word.format, word.lanes)
                       : integerOperation(name, word.bits, word.isSigned);
  }
  const auto values = ptxRegisters(operand(first));
  if (operation.function == nullptr || values.empty()) return false;
  const Slots results = gives ? targets(values.size()) : Slots(values.size(), kSink);
  const Slot start = address(first - 1);
  const std::uint32_t size = word.bits / 8;
  for (const auto [index, value] : llvm::enumerate(values)) {
    add({.kind = EffectKind::Atomic,
         .in = {code_.compute("add", 64, start, code_.constant(index * size)), source(value),
                has("cas") ? source(first + 1) : kZero},
         .out = {results[index]},
         .flags = ordering() | kAtomic | (has("add") && !word.format ? kAdds : 0),
         .scope = scope(Scope::Device),
         .size = size,
         .alignment = size,
         .operation = operation});
  }
  return true;
}

/// The warp makes the access as one, so its lanes are in step before and after it.
void PtxCompiler::touchTogether(unsigned lanes, Slot address, std::int64_t bytes, bool writes) {
  const Effect inStep{EffectKind::WarpBarrier, {code_.constant(~0U)}};
  add(inStep);
  code_.when(
      code_.compute("lt", 32, code_.special(Op::ThreadRegister, kLane), code_.constant(lanes)),
      [&] {
        add({.kind = EffectKind::Touch,
             .in = {address, code_.constant(bytes)},
             .flags = writes ? kWrites : 0});
      });
  add(inStep);
  if (!writes) giveVague();
}

bool PtxCompiler::compileMatrixRows() {
  constexpr std::int64_t kRowBytes = 16;
  const bool writes = family() == "stmatrix";
  const unsigned matrices = has("x4") ? 4 : has("x2") ? 2 : 1;
  touchTogether(matrices * (has("m16n16") ? 16 : 8), address(writes ? 0 : 1), kRowBytes, writes);
  return true;
}

bool PtxCompiler::compileMatrixTile() {
  const auto* shape = llvm::find_if(now_->opcode, [](StringRef part) {
    return part.size() > 1 && part[0] == 'm' && llvm::isDigit(part[1]);
  });
  if (shape == now_->opcode.end() || (!has("load") && !has("store"))) return false;
  StringRef sizes = *shape;
  std::array<unsigned, 3> mnk{};
  for (unsigned& size : mnk) {
    sizes = sizes.substr(1);
    if (sizes.consumeInteger(10, size)) return false;
  }
  const unsigned bits = has("tf32") ? 32 : type().bits;
  unsigned rows = mnk[has("b") ? 2 : 0];
  unsigned columns = mnk[has("a") ? 2 : 1];
  if (has("col")) std::swap(rows, columns);
  if (bits == 0 || rows > 32) return false;
  const Slot elements = code_.compute("mul", 32, code_.special(Op::ThreadRegister, kLane),
                                      operandCount() > 2 ? source(2) : code_.constant(columns));
  const Slot offset = code_.compute(
      "shr", 64, code_.compute("mul", 64, elements, code_.constant(bits)), code_.constant(3));
  const bool writes = has("store");
  touchTogether(rows, code_.compute("add", 64, address(writes ? 0 : 1), offset), columns * bits / 8,
                writes);
  return true;
}

/// `tex.2d.v4.f32.f32 {r, g, b, a}, [texture, {x, y}]`
bool PtxCompiler::compileTextureFetch() {
  const auto [texture, coordinates] = operand(1).trim("[]").split(',');
  const auto place = ptxRegisters(coordinates.trim());
  // A sparse fetch also says whether the texel is resident.
  if (place.empty() || type(1).bits != 32 || operand(0).contains('|')) return giveVague();
  const Slot prime = code_.constant(0x9E3779B97F4A7C15);
  Slot texel = source(texture);
  for (const StringRef coordinate : place)
    texel = code_.compute("add", 64, code_.compute("mul", 64, texel, prime), source(coordinate));
  Slot column = source(place[0]);
  if (type().format)
    column = code_.compute(floatToInteger(Format::Float, 32, true, Rounding::Down), column);
  const ScalarKind kind = type(1).format ? ScalarKind::Float : ScalarKind::Integer;
  for (const Slot channel : targets()) {
    texel = code_.compute("mul", 64, texel, prime);
    code_.emit({Op::Fetch, channel, texel, column, kZero, static_cast<std::uint32_t>(kind)});
  }
  return true;
}

bool PtxCompiler::compileFence() {
  if (has("mbarrier_init")) return add({EffectKind::InitFence});
  if (has("proxy")) {
    const bool isAsync =
        llvm::any_of(now_->opcode, [](StringRef part) { return part.starts_with("async"); });
    const unsigned spaces = (isShared() ? kOnlyShared : 0) | (has("global") ? kOnlyGlobal : 0);
    return !isAsync || add({.kind = EffectKind::ProxyFence, .flags = spaces});
  }
  const unsigned flags = ordering() != 0 ? ordering() : kAcquires | kReleases;
  return add({.kind = EffectKind::Fence, .flags = flags, .scope = scope(Scope::Device)});
}

bool PtxCompiler::compileMemory() {
  if (family() == "tex" || family() == "tld4") return compileTextureFetch();
  const StringRef name = family();
  if (llvm::is_contained(kNoEffect, name)) return true;
  if (name == "ld" || name == "ldu" || name == "st") return compileAccess();
  if (name == "atom" || name == "red") return compileAtomic();
  if (name == "ldmatrix" || name == "stmatrix") return compileMatrixRows();
  if (name == "wmma") return compileMatrixTile();
  if (name == "fence" || name == "membar") return compileFence();
  if (name == "trap" || name == "brkpt") return add({EffectKind::Trap, {code_.constant(1)}});
  return name == "exit" && add({EffectKind::Exit});
}

}  // namespace crl::executor
