#include "frontend/library/library_table.h"

#include <clang/AST/DeclCXX.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringExtras.h>

#include "frontend/library/effects.h"

namespace crl {
namespace {

using namespace effects;

/// `scope` is the outermost namespace and, for a method, its class; `*` stands for any class. A
/// name that ends in `*` is a prefix.
struct Row {
  const char* scope;
  const char* names;
  LibraryEntry entry;
};

template <typename Variant>
constexpr LibraryEntry with(Effect effect, Variant variant) {
  return {effect, static_cast<int>(variant)};
}

constexpr const char* kGroups = "cooperative_groups::";
constexpr const char* kGroupMethods = "cooperative_groups::*::";
constexpr const char* kAtomicMethods = "atomic::";

// clang-format off
constexpr Row kTable[] = {
    {"", "printf vprintf cudaFree __nanosleep __prof_trigger __builtin_prefetch free cudaGridDependencySynchronize "
         "cudaTriggerProgrammaticLaunchCompletion", {ignore}},
    {"", "clock clock64 __builtin_alloca alloca __activemask __match_any_sync __match_all_sync", {unknown}},
    {"", "__builtin_expect __builtin_assume_aligned __builtin_launder __cvta_* __nvvm_get_smem_pointer", {firstArgument}},
    {"std::", "move forward as_const", {firstArgument}},
    {"cuda::", "move forward", {firstArgument}},
    {"", "malloc cudaMalloc", {allocate}},
    {"", "__builtin_addressof", {addressOf}},
    {"std::", "addressof __addressof", {addressOf}},
    {"", "make_char* make_uchar* make_short* make_ushort* make_int* make_uint* make_long* make_ulong* "
         "make_float* make_double* make_half2 make_bfloat162", {makeVector}},
    {"", "__builtin_inf* __builtin_huge_val* __builtin_nan*", {pure}},
    {"", "__mul24 __umul24", {multiply}},
    {"", "__umulhi __umul64hi", {multiplyHigh}},
    {"", "__popc", {countBits}},
    {"", "__brev", {reverseBits}},
    {"", "abs labs llabs", {absolute}},
    {"std::", "abs", {absolute}},
    {"", "min umin llmin ullmin", with(extreme, kDown)},
    {"", "max umax llmax ullmax", with(extreme, kUp)},
    {"std::", "min", with(extreme, kDown)},
    {"std::", "max", with(extreme, kUp)},
    {"cuda::", "min", with(extreme, kDown)},
    {"cuda::", "max", with(extreme, kUp)},
    {"", "__fadd_rn __dadd_rn __hadd __hadd2 __hmax __hmax2 __hmin __hmin2 operator+", {commutative}},
    {"", "fmin fminf", with(floatExtreme, kDown)},
    {"", "fmax fmaxf", with(floatExtreme, kUp)},
    {"std::", "fmin", with(floatExtreme, kDown)},
    {"std::", "fmax", with(floatExtreme, kUp)},
    {"", "floor floorf", with(roundOff, kDown)},
    {"", "ceil ceilf", with(roundOff, kUp)},
    {"std::", "floor", with(roundOff, kDown)},
    {"std::", "ceil", with(roundOff, kUp)},
    {"", "pow powf __powf", {power}},
    {"std::", "pow", {power}},
    {"", "log2 log2f __log2f", {binaryLogarithm}},
    {"std::", "log2", {binaryLogarithm}},
    {"", "__builtin_assume __assume", {assume}},
    {"", "tex*", {fetch}},
    {"", "surf1Dread surf2Dread surf3Dread surf1DLayeredread surf2DLayeredread "
         "surfCubemapread surfCubemapLayeredread", with(surface, kLoads)},
    {"", "surf1Dwrite surf2Dwrite surf3Dwrite surf1DLayeredwrite surf2DLayeredwrite "
         "surfCubemapwrite surfCubemapLayeredwrite", with(surface, kStores)},
    {"", "__nvvm_read_ptx_sreg_laneid", {laneId}},
    {"__cuda_builtin_threadIdx_t::", "operator*", with(builtInVector, BuiltIn::ThreadIdx)},
    {"__cuda_builtin_blockIdx_t::", "operator*", with(builtInVector, BuiltIn::BlockIdx)},
    {"__cuda_builtin_blockDim_t::", "operator*", with(builtInVector, BuiltIn::BlockDim)},
    {"__cuda_builtin_gridDim_t::", "operator*", with(builtInVector, BuiltIn::GridDim)},

    {"", "__ldg __ldca __ldcg __ldcs __ldcv __ldlu __builtin_nontemporal_load", {loadThrough}},
    {"cub::", "ThreadLoad", {loadThrough}},
    {"", "__stcg __stcs __stwb __stwt", {storeThrough}},
    {"cub::", "ThreadStore", {storeThrough}},
    {"", "memcpy memmove __builtin_memcpy __builtin_memmove", with(copy, kAtOnce)},
    {"", "__pipeline_memcpy_async", with(copy, kAsync)},
    {"", "memset __builtin_memset", {fill}},
    {"std::", "swap", {swap}},
    {"cuda::", "swap", {swap}},
    {"thrust::", "swap", {swap}},
    {"", "curand curand4 curand_uniform* curand_normal* curand_log_normal* curand_poisson* skipahead*", {updateState}},
    {"", "curand_init sincos* __sincosf modf modff frexp frexpf remquo remquof", {writeResults}},
    {"", "__pipeline_commit", {commit}},
    {"", "__pipeline_wait_prior", {wait}},
    {"nvcuda::", "load_matrix_sync", with(matrixTile, kLoads)},
    {"nvcuda::", "store_matrix_sync", with(matrixTile, kStores)},
    {"nvcuda::", "fill_fragment mma_sync bmma_sync", {fetch}},

    {"", "atomicAdd* gpuAtomicAdd* atomicSub* atomicInc*", with(atomicFunction, AtomicOp::Add)},
    {"", "atomicExch*", with(atomicFunction, AtomicOp::Exchange)},
    {"", "atomicCAS*", with(atomicFunction, AtomicOp::CompareExchange)},
    {"", "atomicAnd*", with(atomicFunction, AtomicOp::And)},
    {"", "atomicOr*", with(atomicFunction, AtomicOp::Or)},
    {"", "atomicMin* atomicMax* gpuAtomicM* atomicDec* atomicXor*", with(atomicFunction, AtomicOp::Other)},
    {"", "__nv_atomic_load*", with(atomicBuiltIn, AtomicOp::Load)},
    {"", "__nv_atomic_store*", with(atomicBuiltIn, AtomicOp::Store)},
    {"", "__nv_atomic_fetch_add __nv_atomic_add __nv_atomic_fetch_sub __nv_atomic_sub", with(atomicBuiltIn, AtomicOp::Add)},
    {"", "__nv_atomic_exchange*", with(atomicBuiltIn, AtomicOp::Exchange)},
    {"", "__nv_atomic_compare_exchange*", with(atomicBuiltIn, AtomicOp::CompareExchange)},
    {"", "__nv_atomic_fetch_and __nv_atomic_and", with(atomicBuiltIn, AtomicOp::And)},
    {"", "__nv_atomic_fetch_or __nv_atomic_or", with(atomicBuiltIn, AtomicOp::Or)},
    {"", "__nv_atomic_fetch_* __nv_atomic_m* __nv_atomic_xor", with(atomicBuiltIn, AtomicOp::Other)},
    {kAtomicMethods, "atomic_ref", {atomicReference}},
    {kAtomicMethods, "load wait operator*", with(atomicMethod, AtomicOp::Load)},
    {kAtomicMethods, "store operator= clear", with(atomicMethod, AtomicOp::Store)},
    {kAtomicMethods, "fetch_add fetch_sub operator++ operator-- operator+= operator-=", with(atomicMethod, AtomicOp::Add)},
    {kAtomicMethods, "exchange test_and_set", with(atomicMethod, AtomicOp::Exchange)},
    {kAtomicMethods, "compare_exchange_*", with(atomicMethod, AtomicOp::CompareExchange)},
    {kAtomicMethods, "fetch_and", with(atomicMethod, AtomicOp::And)},
    {kAtomicMethods, "fetch_or", with(atomicMethod, AtomicOp::Or)},
    {kAtomicMethods, "acquire try_acquire* release", {semaphore}},
    {kAtomicMethods, "fetch_* operator&= operator|= operator^=", with(atomicMethod, AtomicOp::Other)},
    {kAtomicMethods, "notify_one notify_all", {ignore}},
    {"", "__threadfence_block", with(fence, Scope::Block)},
    {"", "__threadfence", with(fence, Scope::Device)},
    {"", "__threadfence_system", with(fence, Scope::System)},
    {"cuda::", "atomic_thread_fence", {orderedFence}},
    {"", "__nv_atomic_thread_fence", {builtInFence}},

    {"", "__syncthreads*", {blockBarrier}},
    {"", "__syncwarp", {warpBarrier}},
    {"", "__barrier_sync* __nvvm_bar* __mbarrier_*", {unknownCollective}},
    {"cuda::*::", "arrive_and_wait", {arriveAndWait}},
    {"cuda::*::", "arrive", {arrive}},
    {"cuda::*::", "wait", {waitForArrivals}},
    {"cuda::*::", "producer_commit", {commit}},
    {"cuda::", "make_pipeline init", {ignore}},
    {"cuda::*::", "producer_acquire consumer_release", {pipelineStage}},
    {"cuda::*::", "consumer_wait", {pipelineWait}},
    {"cuda::", "pipeline_consumer_wait_prior", {pipelineWait}},
    {"", "__shfl_sync __shfl", with(shuffle, kFromLane)},
    {"", "__shfl_xor_sync __shfl_xor", with(shuffle, kFromPartner)},
    {"", "__shfl_up_sync __shfl_up __shfl_down_sync __shfl_down", with(shuffle, kFromOther)},
    {"", "__all_sync __any_sync __uni_sync __all __any all any __reduce_*", {warpAgrees}},
    {"", "__ballot_sync __ballot", {laneSet}},

    {kGroups, "this_thread_block this_grid this_thread tiled_partition coalesced_threads binary_partition "
              "labeled_partition this_cluster", {makeGroup}},
    {kGroupMethods, "thread_group thread_block thread_block_tile coalesced_group grid_group operator*", {makeGroup}},
    {kGroups, "sync synchronize", {groupSync}},
    {kGroups, "wait wait_prior", with(groupSync, kAsync)},
    {kGroupMethods, "sync", {groupSync}},
    {kGroups, "thread_rank", {groupRank}},
    {kGroupMethods, "thread_rank", {groupRank}},
    {kGroups, "group_size", {groupSize}},
    {kGroupMethods, "size num_threads", {groupSize}},
    {kGroupMethods, "meta_group_rank", {tileRank}},
    {kGroupMethods, "meta_group_size", {tileCount}},
    {kGroupMethods, "block_rank", {blockRank}},
    {kGroupMethods, "num_blocks", {blockCount}},
    {kGroupMethods, "thread_index", with(builtInVector, BuiltIn::ThreadIdx)},
    {kGroupMethods, "group_index block_index", with(builtInVector, BuiltIn::BlockIdx)},
    {kGroupMethods, "group_dim dim_threads", with(builtInVector, BuiltIn::BlockDim)},
    {kGroupMethods, "dim_blocks", with(builtInVector, BuiltIn::GridDim)},
    {kGroupMethods, "shfl", with(groupShuffle, kFromLane)},
    {kGroupMethods, "shfl_xor", with(groupShuffle, kFromPartner)},
    {kGroupMethods, "shfl_up shfl_down", with(groupShuffle, kFromOther)},
    {kGroupMethods, "any all", {groupAgrees}},
    {kGroups, "reduce", {groupAgrees}},
    {kGroupMethods, "ballot match_any match_all is_valid", {unknown}},
    {kGroups, "inclusive_scan exclusive_scan", {unknown}},
    {kGroups, "memcpy_async", {groupCopy}},
    {"cuda::", "memcpy_async", {groupCopy}},

    {"cub::*::", "Block* Warp*", {cubConstruct}},
    {"cub::*::", "Sum Reduce Inclusive* Exclusive* Scan Broadcast Load Store Sort* Flag* Subtract* Blocked* "
                 "Striped* Scatter* HeadSegmented* TailSegmented*", {cubCollective}},
    {"cub::", "LoadDirectBlocked LoadDirectBlockedVectorized StoreDirectBlocked StoreDirectBlockedVectorized", with(cubDirect, kBlocked)},
    {"cub::", "LoadDirectStriped StoreDirectStriped", with(cubDirect, kStriped)},
    {"cub::*::", "Alias", {sameObject}},
    {"cub::", "LaneId", {laneId}},
    {"cuda::", "get_sreg_laneid", {laneId}},
    {"cub::", "RowMajorTid", {threadRank}},
    {"cub::", "CTA_SYNC*", {blockBarrier}},
    {"cub::", "WARP_SYNC", {warpBarrier}},
    {"cub::", "ShuffleUp ShuffleDown ShuffleIndex WarpMask", {ignore}},
};
// clang-format on

struct Index {
  llvm::StringMap<LibraryEntry> exact;
  std::vector<std::pair<std::string, LibraryEntry>> prefixes;

  Index() {
    for (const Row& row : kTable) {
      for (llvm::StringRef name : llvm::split(row.names, ' ')) {
        if (name.consume_back("*")) {
          prefixes.emplace_back((row.scope + name).str(), row.entry);
        } else {
          exact[(row.scope + name).str()] = row.entry;
        }
      }
    }
  }
};

llvm::StringRef outermostNamespace(const clang::Decl& declaration) {
  llvm::StringRef name;
  for (const clang::DeclContext* at = declaration.getDeclContext(); at != nullptr;
       at = at->getParent()) {
    if (const auto* space = llvm::dyn_cast<clang::NamespaceDecl>(at)) name = space->getName();
  }
  return name;
}

}  // namespace

bool isLibraryFunction(const clang::FunctionDecl& function) {
  const clang::SourceLocation location = function.getLocation();
  return function.getBuiltinID() != 0 || location.isInvalid() ||
         function.getASTContext().getSourceManager().isInSystemHeader(location);
}

std::string plainName(const clang::FunctionDecl& function) {
  if (const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&function)) {
    return constructor->getParent()->getNameAsString();
  }
  return llvm::isa<clang::CXXConversionDecl>(function) ? "operator " : function.getNameAsString();
}

LibraryEntry libraryEntry(llvm::StringRef name) {
  static const Index kIndex;
  if (const auto found = kIndex.exact.find(name); found != kIndex.exact.end()) return found->second;
  for (const auto& [prefix, entry] : kIndex.prefixes) {
    if (name.starts_with(prefix)) return entry;
  }
  return {};
}

LibraryEntry libraryEntry(const clang::FunctionDecl& function) {
  const llvm::StringRef space = outermostNamespace(function);
  std::string scope = space.empty() ? "" : (space + "::").str();
  if (const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function)) {
    const std::string owner = method->getParent()->getNameAsString();
    const llvm::StringRef trimmed = llvm::StringRef(owner).ltrim('_');
    if (space == "cuda" && trimmed.starts_with("atomic")) {
      scope = kAtomicMethods;
    } else {
      scope += space.empty() ? owner + "::" : "*::";
    }
  }
  return libraryEntry(scope + plainName(function));
}

Effect defaultEffect(const clang::FunctionDecl& function) {
  const llvm::StringRef space = outermostNamespace(function);
  const bool hasThreadsTogether =
      space == "cooperative_groups" || space == "cub" || space == "cuda";
  if (hasThreadsTogether && !llvm::isa<clang::CXXConstructorDecl>(function)) {
    const auto isNumber = [](const clang::ParmVarDecl* p) {
      return p->getType()->isArithmeticType();
    };
    const bool isMath = space == "cuda" && !llvm::isa<clang::CXXMethodDecl>(function) &&
                        !function.param_empty() && !function.getReturnType()->isVoidType() &&
                        llvm::all_of(function.parameters(), isNumber) &&
                        !llvm::StringRef(function.getQualifiedNameAsString()).contains("::ptx::");
    return isMath ? pure : unknownCollective;
  }
  return function.param_empty() && !llvm::isa<clang::CXXMethodDecl>(function) ? unknown : pure;
}

}  // namespace crl
