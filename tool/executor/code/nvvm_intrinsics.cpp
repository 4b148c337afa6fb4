// Each intrinsic is spelled as its PTX, so that both ways to write it have one model.

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include "executor/code/builtins.h"
#include "executor/code/translator.h"

namespace crl::executor {
namespace {

using llvm::StringRef;
using Parts = llvm::SmallVector<StringRef, 8>;

/// "%2, %3, %4"
std::string operands(std::size_t first, std::size_t end) {
  std::string text;
  for (std::size_t i = first; i < end; ++i) text += (i == first ? "%" : ", %") + std::to_string(i);
  return text;
}

std::string typeOf(const llvm::Type* type, char integer) {
  return std::string(".") + (type->isFloatingPointTy() ? 'f' : integer) +
         std::to_string(type->isPointerTy() ? 64 : type->getScalarSizeInBits());
}

std::string warpCollective(const Parts& parts, const BuiltinCall& call) {
  // The mask comes first here and last in PTX. The old forms have none.
  const bool hasMask = llvm::is_contained(parts, "sync");
  const std::size_t first = call.out.size();
  const std::string mask = hasMask ? "%" + std::to_string(first) : "-1";
  const StringRef mode = parts[parts[1] == "sync" ? 2 : 1];
  return (parts[0] + ".sync." + mode +
          typeOf(call.call.getArgOperand(hasMask ? 1 : 0)->getType(), 'b') +
          (first == 2 ? " %0|%1, " : " %0, ") +
          operands(first + (hasMask ? 1 : 0), first + call.in.size()) + ", " + mask + ";")
      .str();
}

std::string mbarrier(StringRef name, const BuiltinCall& call) {
  name.consume_back(".shared");
  if (name.starts_with("pending") || name.contains(".tx") || name.contains(".tl.")) return "";
  const std::string opcode = llvm::StringSwitch<std::string>(name)
                                 .StartsWith("arrive.drop", "arrive_drop")
                                 .StartsWith("test.wait.parity", "test_wait.parity")
                                 .StartsWith("try.wait.parity", "try_wait.parity")
                                 .StartsWith("test.wait", "test_wait")
                                 .StartsWith("try.wait", "try_wait")
                                 .Default(name.str());
  const std::size_t address = call.out.size();
  return "mbarrier." + opcode + (name.contains("relaxed") ? ".relaxed" : "") + ".b64 " +
         (address == 0 ? "[%0]" : "%0, [%1]") +
         (call.in.size() > 1 ? ", %" + std::to_string(address + 1) : "") + ";";
}

std::string asyncCopy(const Parts& parts, const BuiltinCall& call) {
  if (parts[2] == "commit") return "cp.async.commit_group;";
  if (parts[2] == "wait")
    return parts[3] == "all" ? "cp.async.wait_all;" : "cp.async.wait_group %0;";
  if (parts[2] == "mbarrier")
    return llvm::is_contained(parts, "noinc") ? "cp.async.mbarrier.arrive.noinc [%0];"
                                              : "cp.async.mbarrier.arrive [%0];";
  if (parts[2] == "bulk" || parts.size() < 6) return "";
  return ("cp.async.ca.shared.global [%0], [%1], " + parts[5] +
          (call.in.size() > 2 ? ", %2;" : ";"))
      .str();
}

/// As `wmma.m16n16k16.load.a.row.stride.f16`.
std::string matrixTile(Parts parts, const BuiltinCall& call) {
  if (parts[2] != "load" && parts[2] != "store") return "";
  const bool hasStride = llvm::is_contained(parts, "stride");
  if (parts.back().starts_with("p")) parts.pop_back();
  const std::size_t address = call.out.size();
  const std::string place = "[%" + std::to_string(address) + "]";
  return llvm::join(parts, ".") + " " +
         (address == 0 ? place + ", _" : "{" + operands(0, address) + "}, " + place) +
         (hasStride ? ", %" + std::to_string(address + call.in.size() - 1) : "") + ";";
}

std::string ptxOf(const BuiltinCall& call) {
  StringRef name = call.name;
  Parts parts;
  name.split(parts, '.');
  const StringRef family = parts[0];
  const std::string all = operands(0, call.out.size() + call.in.size()) + ";";
  if (name.consume_front("read.ptx.sreg.")) {
    const bool hasAxis = parts.back().size() == 1;
    const auto words = llvm::ArrayRef(parts).drop_front(3).drop_back(hasAxis ? 1 : 0);
    return "mov.u64 %0, %" + llvm::join(words, "_") + (hasAxis ? name.take_back(2).str() : "") +
           ";";
  }
  if (family == "shfl" || family == "vote" || family == "match") return warpCollective(parts, call);
  if (family == "redux") {
    const bool isUnsigned = parts[2].consume_front("u");
    const char* type = parts[2].consume_front("f") ? ".f32 " : isUnsigned ? ".u32 " : ".s32 ";
    return ("redux.sync." + parts[2] + type + all).str();
  }
  if (family == "atomic") {
    const std::string type =
        typeOf(call.call.getType(), parts[1] == "inc" || parts[1] == "dec" ? 'u' : 's');
    return ("atom." + parts[4] + "." + parts[1] + type + " %0, [%1], " +
            operands(2, 1 + call.in.size()) + ";")
        .str();
  }
  if (name.consume_front("mbarrier.")) return mbarrier(name, call);
  if (name.starts_with("cp.async.")) return asyncCopy(parts, call);
  if (family == "wmma") return matrixTile(parts, call);
  if (family == "ldmatrix")
    return (name + " {" + operands(0, call.out.size()) + "}, [%" + llvm::Twine(call.out.size()) +
            "];")
        .str();
  if (family == "stmatrix") return (name + " [%0], _;").str();
  if (family == "ldu") return "ld" + typeOf(call.call.getType(), 'b') + " %0, [%1];";
  if (family == "elect") return "elect.sync %0|%1, %2;";
  if (family == "is_explicit_cluster") return "mov.u32 %0, 1;";
  if (name == "isspacep.shared.cluster") return "isspacep.shared::cluster %0, %1;";
  if (family == "mapa" || family == "getctarank") return (family + ".u64 " + all).str();
  if (family == "fns" || name == "prmt") return (family + ".b32 " + all).str();
  if (name.starts_with("fence.proxy.async.shared")) return "fence.proxy.async.shared::cta;";
  const bool isSpelledAlike =
      llvm::is_contained({"bar", "barrier", "membar", "fence", "isspacep", "activemask", "exit",
                          "nanosleep", "griddepcontrol", "setmaxnreg"},
                         family);
  return isSpelledAlike ? (name + " " + all).str() : "";
}

}  // namespace

bool compileNvvmIntrinsic(const BuiltinCall& call, Assembler& code) {
  if (const std::string ptx = ptxOf(call); !ptx.empty()) return compileAs(ptx, call, code);
  const bool onlyComputes = call.call.doesNotAccessMemory() || call.name.starts_with("tex.") ||
                            call.name.starts_with("tld4.");
  return onlyComputes && compileAsVague(call, code);
}

}  // namespace crl::executor
