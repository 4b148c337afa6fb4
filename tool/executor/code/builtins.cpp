#include "executor/code/builtins.h"

#include <llvm/ADT/StringSwitch.h>

#include "executor/code/ptx_compiler.h"
#include "executor/code/translator.h"

namespace crl::executor {
namespace {

using llvm::StringRef;

/// The PTX of the functions that the Toolkit, or the stand-in for nvcc's dialect, only declares.
StringRef ptxOf(StringRef name) {
  return llvm::StringSwitch<StringRef>(name)
      .Case("__nvvm_get_smem_pointer", "cvta.to.shared.u32 %0, %1;")
      .Case("__cluster_barrier_arrive", "barrier.cluster.arrive;")
      .Case("__cluster_barrier_arrive_relaxed", "barrier.cluster.arrive.relaxed;")
      .Case("__cluster_barrier_wait", "barrier.cluster.wait;")
      .Case("__threadfence_cluster", "fence.sc.cluster;")
      .Case("__cluster_map_shared_rank", "mapa.u64 %0, %1, %2;")
      .Case("__cluster_query_shared_rank", "getctarank.u64 %0, %1;")
      .Case("__clusterRelativeBlockRank", "mov.u32 %0, %cluster_ctarank;")
      .Case("__clusterSizeInBlocks", "mov.u32 %0, %cluster_nctarank;")
      .Case("__clusterDimIsSpecified", "mov.u32 %0, 1;")
      .Case("__isCtaShared", "isspacep.shared %0, %1;")
      .Case("__isClusterShared", "isspacep.shared::cluster %0, %1;")
      .Case("__isGridConstant", "mov.u32 %0, 0;")
      .Case("__nv_associate_access_property", "mov.u64 %0, %1;")
      .Cases({"__assertfail", "__assert_fail", "abort"}, "trap;")
      .Cases({"vprintf", "printf"}, "mov.u32 %0, 0;")
      // A kernel that this one launches is judged for itself.
      .Cases({"cudaLaunchDevice", "cudaLaunchDeviceV2", "cudaStreamCreateWithFlags",
              "cudaStreamDestroy", "cudaGetLastError", "cudaPeekAtLastError", "cudaGetErrorString"},
             "mov.u32 %0, 0;")
      .Cases({"__cudaPushCallConfiguration", "cudaConfigureCall"}, "mov.u32 %0, 1;")
      .Cases({"free", "operator delete", "operator delete[]"}, ";")
      .Default("");
}

bool compileDimensions(const BuiltinCall& call, Assembler& code) {
  const int first = llvm::StringSwitch<int>(call.name)
                        .Case("__clusterDim", kClusterDim)
                        .Case("__clusterIdx", kClusterIdx)
                        .Case("__clusterGridDimInClusters", kClusterCount)
                        .Case("__clusterRelativeBlockIdx", kIdxInCluster)
                        .Default(-1);
  if (first < 0) return false;
  code.program.usesClusters = true;
  for (const auto [axis, result] : llvm::enumerate(call.out))
    code.move(result, code.special(Op::BlockRegister, first + axis));
  return true;
}

Effect accessOf(EffectKind kind, Slot address, llvm::Type* type, llvm::ArrayRef<Slot> slots,
                const llvm::DataLayout& layout) {
  Effect effect{.kind = kind,
                .in = {address},
                .size = static_cast<std::uint32_t>(layout.getTypeStoreSize(type))};
  const Leaves leaves = leavesOf(type, layout);
  for (const auto [leaf, slot] : llvm::zip(leaves, slots)) effect.parts.push_back(leaf.in(slot));
  return effect;
}

/// `__ldcg`, `__stcs` and their kin.
bool compileHintedAccess(const BuiltinCall& call, Assembler& code) {
  const llvm::DataLayout& layout = call.call.getDataLayout();
  if (llvm::is_contained({"__ldca", "__ldcg", "__ldcs", "__ldcv", "__ldlu"}, call.name) &&
      !call.out.empty()) {
    code.effect(accessOf(EffectKind::Load, call.in[0], call.call.getType(), call.out, layout));
    return true;
  }
  if (!llvm::is_contained({"__stwb", "__stcg", "__stcs", "__stwt"}, call.name) ||
      call.in.size() < 2)
    return false;
  if (llvm::Type* record = call.call.getParamByValType(1)) {
    code.effect({EffectKind::Copy,
                 {call.in[0], call.in[1], code.constant(layout.getTypeAllocSize(record))}});
  } else {
    code.effect(accessOf(EffectKind::Store, call.in[0], call.call.getArgOperand(1)->getType(),
                         llvm::ArrayRef(call.in).drop_front(), layout));
  }
  return true;
}

/// `__nv_atomic_fetch_add` and its kin. Their last two arguments are the order and the scope.
bool compileNvccAtomic(StringRef name, const BuiltinCall& call, Assembler& code) {
  if (call.in.size() < 2) return false;
  const auto order = code.constantIn(call.in[call.in.size() - 2]);
  const auto scope = code.constantIn(call.in.back());
  if (!order || !scope || *order > 5 || *scope > 4) return false;
  const std::string modifiers =
      std::string(std::array{".relaxed", ".acquire", ".acquire", ".release", ".acq_rel",
                             ".acq_rel"}[*order]) +
      std::array{".cta", ".cta", ".cluster", ".gpu", ".sys"}[*scope];
  if (name == "thread_fence")
    return *order == 0 || compileAs("fence" + modifiers + ";", call, code);
  const llvm::Type* type =
      call.out.empty() ? call.call.getArgOperand(1)->getType() : call.call.getType();
  if (!type->isIntegerTy() && !type->isFloatingPointTy()) return false;
  const std::string tail =
      (type->isIntegerTy() ? ".u" : ".f") + std::to_string(type->getScalarSizeInBits());
  if (name == "load_n") return compileAs("ld" + modifiers + tail + " %0, [%1];", call, code);
  if (name == "store_n") return compileAs("st" + modifiers + tail + " [%0], %1;", call, code);
  name.consume_front("fetch_");
  if (name == "exchange_n") name = "exch";
  if (!llvm::is_contained({"add", "sub", "and", "or", "xor", "exch"}, name)) return false;
  const std::string opcode = modifiers + "." + name.str() + tail;
  return compileAs(
      call.out.empty() ? "red" + opcode + " [%0], %1;" : "atom" + opcode + " %0, [%1], %2;", call,
      code);
}

}  // namespace

bool compileAs(const llvm::Twine& ptx, const BuiltinCall& call, Assembler& code) {
  Slots operands = call.out;
  operands.append(call.in);
  compilePtx(ptx.str(), operands, code);
  return true;
}

bool compileAsVague(const BuiltinCall& call, Assembler& code) {
  const Leaves leaves = leavesOf(call.call.getType(), call.call.getDataLayout());
  for (const auto [leaf, slot] : llvm::zip(leaves, call.out)) {
    const bool isWide = leaf.kind == ScalarKind::Double;
    const bool isReal = isWide || leaf.kind == ScalarKind::Float;
    code.vague(slot, isReal ? encode(0.5, isWide ? Format::Double : Format::Float) : 0);
  }
  return true;
}

bool compileBuiltin(const BuiltinCall& call, Assembler& code) {
  BuiltinCall inner = call;
  if (inner.name.consume_front("llvm.nvvm.")) return compileNvvmIntrinsic(inner, code);
  // The device's runtime has each of its functions under a second name.
  if (inner.name.consume_front("__cudaCDP2")) {
    const std::string plain = "cuda" + inner.name.str();
    return compileBuiltin({plain, call.call, call.in, call.out}, code);
  }
  if (const StringRef ptx = ptxOf(call.name); !ptx.empty()) return compileAs(ptx, call, code);
  if (compileDimensions(call, code) || compileHintedAccess(call, code)) return true;
  if (llvm::is_contained({"malloc", "operator new", "operator new[]", "__nv_aligned_device_malloc",
                          "cudaGetParameterBuffer", "cudaGetParameterBufferV2"},
                         call.name)) {
    code.effect({.kind = EffectKind::Allocate, .out = call.out});
    return true;
  }
  if (inner.name.consume_front("__nv_atomic_")) return compileNvccAtomic(inner.name, call, code);
  if (inner.name.consume_front("__nv_")) return compileLibdevice(inner, code);
  if (call.name == "nan" || call.name == "nanf") return compileLibdevice(call, code);
  const bool isMath = llvm::is_contained({"__tanhf", "__signbit", "__nvvm_reflect"}, call.name) ||
                      call.name.starts_with("__fadd2_") || call.name.starts_with("__fmul2_") ||
                      call.name.starts_with("__ffma2_");
  return (isMath || (call.name.starts_with("llvm.") && call.call.doesNotAccessMemory())) &&
         compileAsVague(call, code);
}

}  // namespace crl::executor
