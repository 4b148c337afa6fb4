#include "frontend/library/library_table.h"

#include <clang/AST/DeclCXX.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringExtras.h>

#include "frontend/census/code.h"
#include "frontend/library/cub_collective.h"
#include "frontend/library/effects.h"
#include "frontend/library/group_kind.h"
#include "frontend/library/ids.h"
#include "frontend/library/sync_events.h"
#include "frontend/source/declarations.h"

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
constexpr const char* kBarrierMethods = "barrier::";
constexpr const char* kLatchMethods = "latch::";
constexpr const char* kPipelineMethods = "pipeline::";
constexpr const char* kCubMethods = "collective::";

// clang-format off
constexpr Row kTable[] = {
    {"", "printf vprintf cudaFree __nanosleep __prof_trigger __builtin_prefetch free cudaGridDependencySynchronize "
         "cudaTriggerProgrammaticLaunchCompletion __isShared __isGlobal __isLocal __isConstant __isCtaShared "
         "__isClusterShared __isGridConstant __cluster_query_shared_rank __brkpt __pm0 __pm1 __pm2 __pm3", {ignore}},
    {"", "clock clock64", {readClock}},
    {"", "__builtin_alloca alloca __mbarrier_maximum_count __mbarrier_token_pending_count", {unknown}},
    {"", "__builtin_expect __builtin_assume_aligned __builtin_launder __cvta_* __nvvm_get_smem_pointer", {firstArgument}},
    {"std::", "move forward as_const", {firstArgument}},
    {"cuda::", "move forward bit_cast", {firstArgument}},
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
    {"std::", "gcd", {commonDivisor}},
    {"", "min umin llmin ullmin", with(extreme, kDown)},
    {"", "max umax llmax ullmax", with(extreme, kUp)},
    {"std::", "min", with(extreme, kDown)},
    {"std::", "max", with(extreme, kUp)},
    {"cuda::", "min", with(extreme, kDown)},
    {"cuda::", "max", with(extreme, kUp)},
    {"thrust::", "min", with(extreme, kDown)},
    {"thrust::", "max", with(extreme, kUp)},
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
    {"", "cudaCreateTextureObject cudaCreateSurfaceObject", {bindImage}},
    {"", "tex*", {texture}},
    {"", "surf1Dread surf2Dread surf3Dread surf1DLayeredread surf2DLayeredread "
         "surfCubemapread surfCubemapLayeredread", with(surface, kLoads)},
    {"", "surf1Dwrite surf2Dwrite surf3Dwrite surf1DLayeredwrite surf2DLayeredwrite "
         "surfCubemapwrite surfCubemapLayeredwrite", with(surface, kStores)},

    {"", "__nvvm_read_ptx_sreg_*", {readRegister}},
    {"cuda::", "get_sreg_*", {readRegister}},
    {"__cuda_builtin_threadIdx_t::", "operator*", with(indices, IdVector::ThreadInBlock)},
    {"__cuda_builtin_blockIdx_t::", "operator*", with(indices, IdVector::BlockInGrid)},
    {"__cuda_builtin_blockDim_t::", "operator*", with(extents, IdVector::ThreadInBlock)},
    {"__cuda_builtin_gridDim_t::", "operator*", with(extents, IdVector::BlockInGrid)},
    {"", "__clusterRelativeBlockIdx", with(indices, IdVector::BlockInCluster)},
    {"", "__clusterDim", with(extents, IdVector::BlockInCluster)},
    {"", "__clusterRelativeBlockRank", with(rank, IdVector::BlockInCluster)},
    {"", "__clusterSizeInBlocks", with(count, IdVector::BlockInCluster)},
    {"", "__clusterIdx", with(indices, IdVector::ClusterInGrid)},
    {"", "__clusterGridDimInClusters", with(extents, IdVector::ClusterInGrid)},
    {"", "__cluster_map_shared_* __nvvm_mapa*", {mapToBlock}},

    {"", "__ldg __ldca __ldcg __ldcs __ldcv __ldlu __builtin_nontemporal_load", {loadThrough}},
    {"cub::", "ThreadLoad", {loadThrough}},
    {"", "__stcg __stcs __stwb __stwt", {storeThrough}},
    {"cub::", "ThreadStore", {storeThrough}},
    {"", "memcpy memmove __builtin_memcpy __builtin_memmove", {copy}},
    {"cuda::", "memcpy memmove", {copy}},
    {"", "memset __builtin_memset", {fill}},
    {"cuda::", "memset", {fill}},
    {"std::", "swap", {swap}},
    {"cuda::", "swap", {swap}},
    {"thrust::", "swap", {swap}},
    {"", "curand curand4 curand_uniform* curand_normal* curand_log_normal* curand_poisson* curand_discrete* skipahead*", {updateState}},
    {"", "curand_init sincos* __sincosf modf modff frexp frexpf remquo remquof", {writeResults}},
    {"nvcuda::", "load_matrix_sync", with(matrixTile, kLoads)},
    {"nvcuda::", "store_matrix_sync", with(matrixTile, kStores)},
    {"nvcuda::", "fill_fragment mma_sync bmma_sync", {fetch}},

    {"", "atomicAdd* gpuAtomicAdd* atomicSub*", with(atomicFunction, AtomicOp::Add)},
    {"", "atomicInc*", with(atomicFunction, AtomicOp::Increment)},
    {"", "atomicMax* gpuAtomicMax*", with(atomicFunction, AtomicOp::Max)},
    {"", "atomicExch*", with(atomicFunction, AtomicOp::Exchange)},
    {"", "atomicCAS*", with(atomicFunction, AtomicOp::CompareExchange)},
    {"", "atomicAnd*", with(atomicFunction, AtomicOp::And)},
    {"", "atomicOr*", with(atomicFunction, AtomicOp::Or)},
    {"", "atomicMin* gpuAtomicMin* gpuAtomicMul* atomicDec* atomicXor*", with(atomicFunction, AtomicOp::Other)},
    {"", "__nv_atomic_load*", with(atomicBuiltIn, AtomicOp::Load)},
    {"", "__nv_atomic_store*", with(atomicBuiltIn, AtomicOp::Store)},
    {"", "__nv_atomic_fetch_add __nv_atomic_add __nv_atomic_fetch_sub __nv_atomic_sub", with(atomicBuiltIn, AtomicOp::Add)},
    {"", "__nv_atomic_exchange*", with(atomicBuiltIn, AtomicOp::Exchange)},
    {"", "__nv_atomic_compare_exchange*", with(atomicBuiltIn, AtomicOp::CompareExchange)},
    {"", "__nv_atomic_fetch_and __nv_atomic_and", with(atomicBuiltIn, AtomicOp::And)},
    {"", "__nv_atomic_fetch_or __nv_atomic_or", with(atomicBuiltIn, AtomicOp::Or)},
    {"", "__nv_atomic_fetch_max __nv_atomic_max", with(atomicBuiltIn, AtomicOp::Max)},
    {"", "__nv_atomic_fetch_* __nv_atomic_min __nv_atomic_xor", with(atomicBuiltIn, AtomicOp::Other)},
    {kAtomicMethods, "atomic_ref", {atomicReference}},
    {kAtomicMethods, "load wait test operator*", with(atomicMethod, AtomicOp::Load)},
    {kAtomicMethods, "store operator= clear", with(atomicMethod, AtomicOp::Store)},
    {kAtomicMethods, "fetch_add fetch_sub operator++ operator-- operator+= operator-=", with(atomicMethod, AtomicOp::Add)},
    {kAtomicMethods, "exchange test_and_set", with(atomicMethod, AtomicOp::Exchange)},
    {kAtomicMethods, "compare_exchange_*", with(atomicMethod, AtomicOp::CompareExchange)},
    {kAtomicMethods, "fetch_and operator&=", with(atomicMethod, AtomicOp::And)},
    {kAtomicMethods, "fetch_or operator|=", with(atomicMethod, AtomicOp::Or)},
    {kAtomicMethods, "fetch_max", with(atomicMethod, AtomicOp::Max)},
    {kAtomicMethods, "acquire try_acquire* release", {semaphore}},
    {kAtomicMethods, "fetch_* operator^=", with(atomicMethod, AtomicOp::Other)},
    {"cuda::", "atomic_load*", with(atomicOnPointer, AtomicOp::Load)},
    {"cuda::", "atomic_store*", with(atomicOnPointer, AtomicOp::Store)},
    {"cuda::", "atomic_fetch_add* atomic_fetch_sub*", with(atomicOnPointer, AtomicOp::Add)},
    {"cuda::", "atomic_exchange*", with(atomicOnPointer, AtomicOp::Exchange)},
    {"cuda::", "atomic_compare_exchange*", with(atomicOnPointer, AtomicOp::CompareExchange)},
    {"cuda::", "atomic_fetch_*", with(atomicOnPointer, AtomicOp::Other)},
    {"cuda::", "atomic_signal_fence __shfl_sync_checks", {ignore}},
    {kAtomicMethods, "notify_one notify_all is_lock_free", {ignore}},
    {"", "__threadfence_block __nvvm_membar_cta", with(fence, Scope::Block)},
    {"", "__threadfence __nvvm_membar_gl", with(fence, Scope::Device)},
    {"", "__threadfence_cluster __nvvm_fence_sc_cluster", with(fence, Scope::Cluster)},
    {"", "__threadfence_system __nvvm_membar_sys", with(fence, Scope::System)},
    {"cuda::", "atomic_thread_fence", {orderedFence}},
    {"", "__nv_atomic_thread_fence", {builtInFence}},

    {"", "__syncthreads* __nvvm_bar0*", {blockBarrier}},
    {"", "__syncwarp __nvvm_bar_warp_sync", {warpBarrier}},
    {"", "__barrier_sync* __nvvm_bar_sync __nvvm_barrier_sync*", {namedBarrier}},
    {"", "__cluster_barrier_arrive __nvvm_barrier_cluster_arrive", with(clusterBarrier, kSignals)},
    {"", "__cluster_barrier_arrive_relaxed __nvvm_barrier_cluster_arrive_relaxed", with(clusterBarrier, kNeither)},
    {"", "__cluster_barrier_wait __nvvm_barrier_cluster_wait", with(clusterBarrier, kWaits)},
    {"", "__mbarrier_init __mbarrier_inval", with(mbarrier, kNeither)},
    {"", "__mbarrier_arrive*", with(mbarrier, kSignals)},
    {"", "__mbarrier_test_wait* __mbarrier_try_wait*", with(mbarrier, kWaits)},
    {"", "__pipeline_arrive_on", with(mbarrier, kBoth)},
    {"cuda::", "init", {initBarrier}},
    {kBarrierMethods, "arrive", with(passBarrier, kSignals)},
    {kBarrierMethods, "wait", with(passBarrier, kWaits)},
    {kBarrierMethods, "arrive_and_wait", with(passBarrier, kBoth)},
    {kBarrierMethods, "arrive_and_drop", with(changeBarrier, kSignals)},
    {kBarrierMethods, "wait_parity try_wait*", with(changeBarrier, kWaits)},
    {"cuda::", "barrier_arrive_tx", with(changeBarrier, kSignals)},
    {"cuda::", "barrier_expect_tx", with(changeBarrier, kNeither)},
    {"cuda::", "barrier_native_handle", {addressOf}},
    {kLatchMethods, "count_down", with(latch, kSignals)},
    {kLatchMethods, "wait try_wait", with(latch, kWaits)},
    {kLatchMethods, "arrive_and_wait", with(latch, kBoth)},

    {"", "__pipeline_memcpy_async", {threadCopy}},
    {"", "__pipeline_commit", {commit}},
    {"", "__pipeline_wait_prior", {wait}},
    {kGroups, "memcpy_async", {groupCopy}},
    {kGroups, "wait wait_prior", {groupWait}},
    {"cuda::", "memcpy_async memcpy_async_tx", {boundCopy}},
    {"cuda::", "make_pipeline", {makePipeline}},
    {kPipelineMethods, "producer_commit consumer_release quit", with(pipelineStage, kSignals)},
    {kPipelineMethods, "producer_acquire consumer_wait*", with(pipelineStage, kWaits)},
    {"cuda::", "pipeline_consumer_wait_prior", {pipelineWait}},
    {"cuda::", "pipeline_producer_commit", {bindCopies}},

    {"", "__shfl_sync __shfl", with(shuffle, Shuffle::Index)},
    {"", "__shfl_xor_sync __shfl_xor", with(shuffle, Shuffle::Butterfly)},
    {"", "__shfl_up_sync __shfl_up", with(shuffle, Shuffle::Up)},
    {"", "__shfl_down_sync __shfl_down", with(shuffle, Shuffle::Down)},
    {"", "__all_sync __any_sync __uni_sync __ballot_sync __all __any __ballot all any", {warpVote}},
    {"", "__reduce_*", {warpReduce}},
    {"", "__activemask __nvvm_activemask", {activeLanes}},
    {"", "__match_* __nvvm_match_* __nvvm_shfl_* __nvvm_vote_* __nvvm_redux_*", {laneValue}},

    {kGroups, "this_thread_block this_grid this_thread this_cluster", {makeGroup}},
    {kGroups, "coalesced_threads", with(makeGroup, ThreadGroup::Coalesced)},
    {kGroups, "binary_partition labeled_partition", with(makeGroup, ThreadGroup::Lanes)},
    {kGroups, "tiled_partition", {partition}},
    {kGroupMethods, "thread_group thread_block thread_block_tile coalesced_group grid_group operator*", {convertGroup}},
    {kGroups, "sync synchronize", {groupSync}},
    {kGroupMethods, "sync", {groupSync}},
    {kGroupMethods, "barrier_arrive", with(groupBarrier, kSignals)},
    {kGroupMethods, "barrier_wait", with(groupBarrier, kWaits)},
    {kGroups, "thread_rank", {groupRank}},
    {kGroupMethods, "thread_rank", {groupRank}},
    {kGroups, "group_size", {groupSize}},
    {kGroupMethods, "size num_threads", {groupSize}},
    {kGroupMethods, "meta_group_rank", {tileRank}},
    {kGroupMethods, "meta_group_size", {tileCount}},
    {kGroupMethods, "block_rank", with(unitRank, kBlocks)},
    {kGroupMethods, "cluster_rank", with(unitRank, kClusters)},
    {kGroupMethods, "num_blocks", with(unitCount, kBlocks)},
    {kGroupMethods, "num_clusters", with(unitCount, kClusters)},
    {kGroupMethods, "thread_index", with(unitIndex, kThreads)},
    {kGroupMethods, "group_index block_index", with(unitIndex, kBlocks)},
    {kGroupMethods, "cluster_index", with(unitIndex, kClusters)},
    {kGroupMethods, "dim_threads", with(unitExtent, kThreads)},
    {kGroupMethods, "dim_blocks", with(unitExtent, kBlocks)},
    {kGroupMethods, "dim_clusters", with(unitExtent, kClusters)},
    {kGroupMethods, "group_dim", with(unitExtent, kMembers)},
    {kGroupMethods, "map_shared_rank", {mapToBlock}},
    {kGroupMethods, "shfl", with(groupShuffle, Shuffle::Index)},
    {kGroupMethods, "shfl_xor", with(groupShuffle, Shuffle::Butterfly)},
    {kGroupMethods, "shfl_up", with(groupShuffle, Shuffle::Up)},
    {kGroupMethods, "shfl_down", with(groupShuffle, Shuffle::Down)},
    {kGroupMethods, "any all ballot", {groupVote}},
    {kGroups, "invoke_one", {invokeOne}},
    {kGroups, "reduce", {groupReduce}},
    {kGroupMethods, "match_any match_all", {laneValue}},
    {kGroups, "inclusive_scan exclusive_scan", {groupScan}},
    {kGroupMethods, "is_valid get_type query_shared_rank", {ignore}},

    {kCubMethods, "Sum Reduce Min Max Inclusive* Exclusive* Scan Broadcast HeadSegmented* TailSegmented* Load Store "
                  "Sort* StableSort Flag* Subtract* BlockedTo* StripedTo* WarpStripedTo* ScatterTo* Offset Rotate "
                  "Up Down InitHistogram Histogram Composite", {cubCollective}},
    {kCubMethods, "*", {cubOther}},
    {"cub::", "LoadDirectWarpStriped StoreDirectWarpStriped", with(cubDirect, kWarpStriped)},
    {"cub::", "LoadDirectBlocked LoadDirectBlockedVectorized StoreDirectBlocked StoreDirectBlockedVectorized", with(cubDirect, kBlocked)},
    {"cub::", "LoadDirectStriped StoreDirectStriped", with(cubDirect, kStriped)},
    {"cub::*::", "Alias", {sameObject}},
    {"cub::", "LaneId", {laneId}},
    {"cub::", "RowMajorTid", with(rank, IdVector::ThreadInBlock)},
    {"cub::", "CTA_SYNC*", {blockBarrier}},
    {"cub::", "WARP_SYNC", {warpBarrier}},
    {"cub::", "ShuffleIndex", with(cubShuffle, Shuffle::Index)},
    {"cub::", "ShuffleUp ShuffleDown WarpMask MatchAny WarpId LaneMask*", {laneValue}},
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
  const llvm::StringRef space = libraryOf(function);
  std::string scope = space.empty() ? "" : (space + "::").str();
  if (const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function)) {
    const std::string owner = method->getParent()->getNameAsString();
    const llvm::StringRef trimmed = llvm::StringRef(owner).ltrim('_');
    // Each of libcu++'s classes has its methods spread over bases with like names.
    static constexpr std::array kFamilies = {kAtomicMethods, kBarrierMethods, kLatchMethods,
                                             kPipelineMethods};
    const auto* family = llvm::find_if(
        kFamilies, [&](llvm::StringRef name) { return trimmed.starts_with(name.rtrim(':')); });
    if (space == "cuda" && family != kFamilies.end()) {
      scope = *family;
    } else if (space == "cub" && (owner.starts_with("Block") || owner.starts_with("Warp"))) {
      scope = kCubMethods;
    } else {
      scope += space.empty() ? owner + "::" : "*::";
    }
  }
  return libraryEntry(scope + plainName(function));
}

bool isThinWrapper(const clang::FunctionDecl& function) {
  const auto* space =
      llvm::dyn_cast<clang::NamespaceDecl>(function.getDeclContext()->getRedeclContext());
  while (space != nullptr && space->isInline())
    space = llvm::dyn_cast<clang::NamespaceDecl>(space->getParent());
  if (space == nullptr || libraryOf(function) != "cuda") return false;
  return space->getName() == "ptx" ||
         (space->getName() == "experimental" &&
          llvm::StringRef(function.getQualifiedNameAsString()).contains("::device::"));
}

bool isThirdParty(const clang::FunctionDecl& function) {
  const llvm::StringRef space = libraryOf(function);
  return !space.empty() && !space.starts_with("_") &&
         !llvm::is_contained(
             {"std", "cuda", "cub", "thrust", "cooperative_groups", "nvcuda", "nv", "Kokkos"},
             space);
}

bool hasBuiltInName(const clang::FunctionDecl& function) {
  if (libraryEntry(function).effect == nullptr) return false;
  llvm::StringRef name = identifierOf(function);
  if (!name.starts_with("atomic")) return true;
  if (!name.consume_back("_block")) name.consume_back("_system");
  // The table has the atomics by how their names start.
  return libraryEntry(name.drop_back()).effect == nullptr;
}

bool isBodyNeeded(const clang::FunctionDecl& function) {
  // The one in cub declares the storage of the collectives that are given none.
  return isThinWrapper(function) || identifierOf(function) == kPrivateStorage;
}

Effect defaultEffect(const clang::FunctionDecl& function) {
  const llvm::StringRef space = libraryOf(function);
  const auto isNumber = [](const clang::ParmVarDecl* p) {
    return p->getType()->isArithmeticType();
  };
  const bool hasThreadsTogether =
      llvm::is_contained({"cooperative_groups", "cub", "cuda", "nvcuda"}, space);
  if (hasThreadsTogether && !llvm::isa<clang::CXXConstructorDecl>(function)) {
    const bool isMath = space == "cuda" && !llvm::isa<clang::CXXMethodDecl>(function) &&
                        !function.param_empty() && !function.getReturnType()->isVoidType() &&
                        llvm::all_of(function.parameters(), isNumber) &&
                        !llvm::StringRef(function.getQualifiedNameAsString()).contains("::ptx::");
    return isMath ? pure : unknownCollective;
  }
  if (llvm::isa<clang::CXXMethodDecl>(function)) return pure;
  // A function that neither gives nor changes anything must be there for another effect.
  const llvm::StringRef name = identifierOf(function);
  if ((function.getReturnType()->isVoidType() && llvm::all_of(function.parameters(), isNumber)) ||
      llvm::any_of(std::array{"bar", "sync", "fence", "wait", "signal"},
                   [&](const char* word) { return name.contains(word); })) {
    return unknownCollective;
  }
  return function.param_empty() ? unknown : pure;
}

}  // namespace crl
