#include "frontend/library/ids.h"

#include <clang/AST/Attr.h>
#include <llvm/ADT/StringSwitch.h>

namespace crl {
namespace {

constexpr int kAxes = 3;
constexpr std::int64_t kMemberBytes = 4;
/// In blocks, with the non-portable size that an H100 allows.
constexpr std::int64_t kLargestCluster = 16;

Term clusterExtent(SymbolicThread& thread, int axis) {
  if (thread.model.gridDim[axis].equals(1)) return thread.model.gridDim[axis];
  const auto* stated =
      thread.kernel != nullptr ? thread.kernel->getAttr<clang::CUDAClusterDimsAttr>() : nullptr;
  if (stated != nullptr) {
    const clang::Expr* extent = std::array{stated->getX(), stated->getY(), stated->getZ()}[axis];
    if (extent == nullptr) return thread.pool.constant(1);
    if (!extent->isValueDependent()) {
      if (const auto value = extent->getIntegerConstantExpr(thread.context))
        return thread.pool.constant(std::max<std::int64_t>(value->getExtValue(), 1));
    }
  }
  const Symbol symbol{.role = Role::Parameter,
                      .name = "the size of a cluster",
                      .range = {1, kLargestCluster},
                      .traits = kApproximate,
                      .isReason = true};
  return thread.pool.apply(thread.run.symbolAt(llvm::hash_combine(symbol.name, axis), symbol));
}

Term extentAlong(SymbolicThread& thread, IdVector vector, int axis) {
  const KernelModel& model = thread.model;
  switch (vector) {
    case IdVector::ThreadInBlock:
      return model.blockDim[axis];
    case IdVector::ThreadInCluster:
      return clusterExtent(thread, axis) * model.blockDim[axis];
    case IdVector::ThreadInGrid:
      return model.gridDim[axis] * model.blockDim[axis];
    case IdVector::BlockInCluster:
      return clusterExtent(thread, axis);
    case IdVector::BlockInGrid:
      return model.gridDim[axis];
    case IdVector::ClusterInGrid:
      break;
  }
  return div(model.gridDim[axis], clusterExtent(thread, axis));
}

Term indexAlong(SymbolicThread& thread, IdVector vector, int axis) {
  const KernelModel& model = thread.model;
  const Term block = model.blockIdx[axis];
  switch (vector) {
    case IdVector::ThreadInBlock:
      return model.threadIdx[axis];
    case IdVector::ThreadInCluster:
      return mod(block, clusterExtent(thread, axis)) * model.blockDim[axis] + model.threadIdx[axis];
    case IdVector::ThreadInGrid:
      return block * model.blockDim[axis] + model.threadIdx[axis];
    case IdVector::BlockInCluster:
      return mod(block, clusterExtent(thread, axis));
    case IdVector::BlockInGrid:
      return block;
    case IdVector::ClusterInGrid:
      break;
  }
  return div(block, clusterExtent(thread, axis));
}

void useAxis(SymbolicThread& thread, IdVector vector, int axis) {
  if (vector < IdVector::BlockInCluster) thread.threadIdx(axis);
  if (vector != IdVector::ThreadInBlock) thread.blockIdx(axis);
}

/// Null unless `name` is a member of a vector of ids, or of their extents.
Term vectorRegister(SymbolicThread& thread, llvm::StringRef name) {
  const auto [whole, member] = name.split('.');
  if (!llvm::is_contained({"x", "y", "z"}, member)) return {};
  const int axis = member[0] - 'x';
  struct Names {
    IdVector vector;
    const char* index;
    const char* extent;
  };
  static constexpr std::array<Names, 4> kRegisters = {
      {{IdVector::ThreadInBlock, "tid", "ntid"},
       {IdVector::BlockInGrid, "ctaid", "nctaid"},
       {IdVector::BlockInCluster, "cluster_ctaid", "cluster_nctaid"},
       {IdVector::ClusterInGrid, "clusterid", "nclusterid"}}};
  for (const auto& [vector, index, extent] : kRegisters) {
    if (whole == extent) return extentAlong(thread, vector, axis);
    if (whole != index) continue;
    useAxis(thread, vector, axis);
    return indexAlong(thread, vector, axis);
  }
  return {};
}

}  // namespace

Value indicesOf(SymbolicThread& thread, IdVector vector) {
  Value value;
  for (int axis = 0; axis < kAxes && !thread.run.onHost; ++axis) {
    const Term index = indexAlong(thread, vector, axis);
    if (index.has(kBlock)) thread.derivedIds[index] = axis;
    value.push_back({axis * kMemberBytes, kMemberBytes, index});
  }
  return value;
}

Value extentsOf(SymbolicThread& thread, IdVector vector) {
  Value value;
  for (int axis = 0; axis < kAxes && !thread.run.onHost; ++axis)
    value.push_back({axis * kMemberBytes, kMemberBytes, extentAlong(thread, vector, axis)});
  return value;
}

Term rankOf(SymbolicThread& thread, IdVector vector) {
  useAxis(thread, vector, 0);
  Term rank = thread.pool.constant(0);
  for (int axis = kAxes; axis-- > 0;)
    rank = rank * extentAlong(thread, vector, axis) + indexAlong(thread, vector, axis);
  return rank;
}

Term countOf(SymbolicThread& thread, IdVector vector) {
  Term count = thread.pool.constant(1);
  for (int axis = 0; axis < kAxes; ++axis) count = count * extentAlong(thread, vector, axis);
  return count;
}

Term timeAt(SymbolicThread& thread, StepKey key) {
  return thread.run.groupValue(key, {}, kData, Interval::atLeast(0));
}

Term specialRegister(SymbolicThread& thread, llvm::StringRef name, StepKey key) {
  if (const Term member = vectorRegister(thread, name); member.exists()) return member;
  if (name == "laneid") return thread.lane();
  if (name == "warpsize") return thread.pool.constant(kWarpSize);
  if (name == "cluster_ctarank") return rankOf(thread, IdVector::BlockInCluster);
  if (name == "cluster_nctarank") return countOf(thread, IdVector::BlockInCluster);
  if (name.starts_with("lanemask_")) {
    const Term own = pow2(thread.lane());
    const Term mask = llvm::StringSwitch<Term>(name.rsplit('_').second)
                          .Case("eq", own)
                          .Case("lt", own - 1)
                          .Case("le", own * 2 - 1)
                          .Case("ge", -own + (kAllLanes + 1))
                          .Case("gt", own * -2 + (kAllLanes + 1))
                          .Default({});
    if (mask.exists()) return mask;
  }
  if (name.starts_with("clock") || name.starts_with("globaltimer")) return timeAt(thread, key);
  const Term any = thread.run.unknown(key, "the register %" + name.str(), Interval::atLeast(0));
  // These two name hardware: a place that a warp may leave, and one that blocks share.
  if (name == "smid") thread.blockIdx(0);
  if (name != "warpid") return any;
  return thread.shuffles.ifTogether(div(thread.threadInBlock(), kWarpSize), any);
}

Term inAnotherBlock(SymbolicThread& thread, Term address, StepKey key) {
  const std::string reason = "the shared memory of another block of the cluster";
  for (const Target& target : targetsOf(address)) {
    if (target.base.exists()) {
      thread.model.objects[target.object()].remoteUse = "other blocks of its cluster reach it";
    } else {
      thread.run.noteGap("it reaches " + reason + " through a pointer that is not known", true);
    }
  }
  thread.blockIdx(0);
  return address + thread.run.unknown(key, reason);
}

}  // namespace crl
