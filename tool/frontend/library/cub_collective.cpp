#include "frontend/library/cub_collective.h"

#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/bit.h>

namespace crl {

std::optional<CubCollective> CubCollective::of(const SymbolicThread& thread, clang::QualType type) {
  const auto* record =
      llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(type->getAsRecordDecl());
  CubCollective collective{.kind = recordName(type)};
  collective.isBlock = collective.kind.consume_front("Block");
  if (record == nullptr || (!collective.isBlock && !collective.kind.consume_front("Warp")) ||
      !llvm::is_contained({"Reduce", "Scan", "Load", "Store", "Exchange", "RadixSort", "MergeSort",
                           "Discontinuity", "AdjacentDifference", "Shuffle", "Histogram"},
                          collective.kind)) {
    return std::nullopt;
  }
  const auto arguments = record->getTemplateArgs().asArray();
  collective.itemBytes = thread.types.sizeOf(arguments[0].getAsType());
  collective.extents[0] = 0;
  for (const auto [parameter, argument] :
       llvm::zip(*record->getSpecializedTemplate()->getTemplateParameters(), arguments)) {
    if (argument.getKind() != clang::TemplateArgument::Integral) continue;
    // Versions of cub spell these names in capitals or in camel case.
    std::string name = parameter->getName().lower();
    std::erase(name, '_');
    const std::int64_t value = argument.getAsIntegral().getExtValue();
    if (name == "blockdimx" || name == "logicalwarpthreads") collective.extents[0] = value;
    if (name == "blockdimy") collective.extents[1] = value;
    if (name == "blockdimz") collective.extents[2] = value;
    if (name == "itemsperthread") collective.items = value;
    if (name == "bins") collective.bins = value;
    if (name == "warptimeslicing") collective.isTimeSliced = value != 0;
    if (name.ends_with("algorithm")) collective.algorithm = enumeratorOf(argument);
  }
  collective.isTimeSliced |= collective.algorithm.ends_with("TIMESLICED");
  return collective.threads() > 0 ? std::optional(collective) : std::nullopt;
}

Group CubCollective::group() const {
  if (isBlock) return {Scope::Block};
  // Only a power of two divides a warp into several logical ones.
  return Group::warp(llvm::has_single_bit(static_cast<std::uint64_t>(threads())) ? threads()
                                                                                 : kWarpSize);
}

Term CubCollective::rank(SymbolicThread& thread) const {
  if (!isBlock) return mod(thread.threadInBlock(), group().size);
  Term rank = thread.threadIdx(0);
  if (extents[1] > 1) rank = rank + thread.threadIdx(1) * extents[0];
  return extents[2] > 1 ? rank + thread.threadIdx(2) * (extents[0] * extents[1]) : rank;
}

}  // namespace crl
