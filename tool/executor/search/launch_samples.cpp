// How a launch that the search wishes for becomes one that the facts allow.

#include "executor/search/launch_space.h"
#include "model/rewrite.h"
#include "model/tensor_map.h"
#include "solver/sample.h"

namespace crl::executor {
namespace {

/// Changes of one variable that are tried to meet a launch's facts, before it is given up.
constexpr int kSamplerTrials = 400;
/// Facts that no sample has met after so many failures are taken to be too hard.
constexpr int kAttemptsAtFacts = 4;

/// The first, its neighbours along each axis, the corners, and then the others.
std::vector<Dim3> clustersToRun(const LaunchPlan& plan, const LaunchChoice& choice) {
  Dim3 counts;
  std::ranges::transform(plan.grid.extents, plan.cluster, counts.begin(), std::divides());
  const std::int64_t all = Dimensions{counts}.count();
  const std::int64_t room =
      limits::kThreads / (plan.block.count() * Dimensions{plan.cluster}.count());
  const auto wanted =
      static_cast<std::size_t>(std::min({all, choice.clusters, std::max<std::int64_t>(room, 1)}));
  llvm::SetVector<std::int64_t> ranks;
  const std::int64_t random = choice.blockSeed % all;
  if (!choice.needsNeighbours) ranks.insert_range(std::array{random, all - 1});
  for (const std::int64_t rank :
       {random, random + 1, random + counts[0], random + counts[0] * counts[1], all - 1,
        counts[0] - 1, all - counts[0]})
    ranks.insert(rank % all);
  for (std::int64_t rank = 0; ranks.size() < wanted; ++rank) {
    ranks.insert(rank);
    // Faults of a stride or a mask show between blocks that lie a power of two apart.
    if (rank < 31 && ranks.size() < wanted) ranks.insert((std::int64_t{4} << rank) % all);
  }
  std::vector<Dim3> firsts;
  for (const std::int64_t rank : ranks.getArrayRef().take_front(wanted))
    std::ranges::transform(coordinatesOf(rank, counts), plan.cluster, firsts.emplace_back().begin(),
                           std::multiplies());
  return firsts;
}

}  // namespace

std::optional<Valuation> LaunchSpace::solve(Premises& premises, const LaunchChoice& choice) const {
  const bool isLast = &premises == &premises_.back();
  if (!premises.wasMet && premises.failures >= kAttemptsAtFacts && !isLast) return std::nullopt;
  const auto wanted = [&](Term symbol) {
    const Use use = uses_.lookup_or(symbol, Use{inputs_.size(), 1});
    return use.input < inputs_.size() ? llvm::divideCeilSigned(choice.inputs[use.input], use.unit)
                                      : 1;
  };
  std::optional<Valuation> solved = premises.condition.isFalse()
                                        ? std::nullopt
                                        : sampleNear(premises.condition, wanted, kSamplerTrials);
  if (!solved) {
    ++failures_;
    ++premises.failures;
    return std::nullopt;
  }
  premises.wasMet = true;
  const Terms bound = outerSymbolsOf(premises.condition);
  Valuation values;
  for (const auto& [symbol, use] : uses_) {
    const std::int64_t free = std::clamp(wanted(symbol), symbol->range.low, symbol->range.high);
    values.set(symbol,
               llvm::is_contained(bound, symbol) ? solved->exactly(symbol).value_or(free) : free);
  }
  for (const auto& [symbol, address] : addresses_)
    values.set(symbol, static_cast<std::int64_t>(address));
  return values;
}

std::optional<Sample> LaunchSpace::sample(const LaunchChoice& choice) const {
  Sample sample;
  std::optional<Valuation> values;
  for (Premises& premises : premises_) {
    values = solve(premises, choice);
    if (values) break;
    // Where round sizes have met the facts, odd ones that break them would show only false races.
    if (choice.isRagged && &premises != &premises_.front() &&
        (premises.wasMet || premises_.front().wasMet))
      return std::nullopt;
    sample.meetsAllFacts = false;
  }
  if (!values) return std::nullopt;
  sample.inputs = choice.inputs;
  for (const auto& [symbol, use] : uses_) {
    if (!narrowed_.contains(symbol) && inputs_[use.input].kind == Input::kSize)
      sample.inputs[use.input] = values->exactly(symbol).value_or(1) * use.unit;
  }
  LaunchPlan& plan = sample.plan = {.grid = {.taints = gridTaints_},
                                    .block = {.taints = blockTaints_},
                                    .cluster = choice.cluster,
                                    .buffers = buffers_,
                                    .contents = choice.contents,
                                    .isReversed = choice.isReversed,
                                    .isImpatient = choice.isImpatient};
  for (int axis = 0; axis < 3; ++axis) {
    plan.block.extents[axis] = values->exactly(shown_.blockDim[axis]).value_or(0);
    std::int64_t& blocks = plan.grid.extents[axis] =
        values->exactly(shown_.gridDim[axis]).value_or(0);
    if (plan.block.extents[axis] < 1 || blocks < 1 || blocks > (axis == 0 ? INT32_MAX : UINT16_MAX))
      return std::nullopt;
    if (blocks % choice.cluster[axis] != 0) {
      sample.meetsAllFacts = false;
      blocks = llvm::alignTo(blocks, choice.cluster[axis]);
    }
  }
  if (plan.block.count() > kLargestBlock) return std::nullopt;
  plan.clusters = clustersToRun(plan, choice);
  sample.hasAllBlocks =
      static_cast<std::int64_t>(plan.clusters.size()) * Dimensions{plan.cluster}.count() ==
      plan.grid.count();
  plan.arguments.resize(shown_.arguments.size());
  std::size_t pointers = 0;
  int reals = 0;
  for (const Scalar& scalar : scalars_) {
    const TypeLayout::Field& field = *scalar.field;
    Word word{scalar.buffer, scalar.taint};
    if (scalar.term.exists()) {
      std::int64_t number = values->exactly(scalar.term).value_or(0);
      if (scalar.constant && choice.inputs[*scalar.constant] != number) {
        number = choice.inputs[*scalar.constant];
        sample.meetsAllFacts = false;
      }
      const bool isFree = scalar.taint != 0 && scalar.term.is(crl::Op::Apply) &&
                          !contains(premises_.front().condition, scalar.term);
      if (isFree && field.kind == ScalarKind::Boolean) number = number != 0 ? 1 : 0;
      if (isFree && field.most >= 0) number %= field.most + 1;
      word.bits = lowBits(number, field.size * 8);
      if (field.kind != ScalarKind::Pointer && number >> 32 != kTensorMapTag >> 32)
        sample.arguments.push_back({scalar.name, number});
    } else if (scalar.realBits) {
      word.bits = lowBits(*scalar.realBits, field.size * 8);
    } else if (field.kind >= ScalarKind::Half && field.kind <= ScalarKind::Double) {
      // They rise, as the ends of a range do.
      const double real = std::array{0.75, 1.0, 2.0}[choice.contents.kind];
      word = {encode(choice.contents.kind == MemoryFill::kEqual ? real : real * ++reals,
                     formatOf(field.kind)),
              kData};
    }
    if ((scalar.taint & kPointer) != 0 && pointers++ == choice.nullPointer) {
      word.bits = 0;
      sample.meetsAllFacts &= !model_.launch;
    }
    plan.arguments[scalar.argument].push_back({field.offset, field.size, word});
  }
  return sample;
}

}  // namespace crl::executor
