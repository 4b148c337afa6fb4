#include "executor/witnesses.h"

#include "rules/findings.h"

namespace crl::executor {
namespace {

/// A structure can have hundreds.
constexpr std::size_t kArgumentsShown = 24;

Witness witnessOf(const Trial& trial, const ThreadId& first, const ThreadId& second) {
  const auto shown = llvm::ArrayRef(trial.sample.arguments).take_front(kArgumentsShown);
  return {{first.thread, first.block},
          {second.thread, second.block},
          trial.sample.plan.block.extents,
          trial.sample.plan.grid.extents,
          shown.vec()};
}

Distance distanceOf(const Race& race) {
  if (race.earlierThread.block != race.laterThread.block) return Distance::OtherBlock;
  if (race.earlierThread == race.laterThread) return Distance::SameThread;
  return race.inOneWarp ? Distance::SameWarp : Distance::SameBlock;
}

/// The subscripts and members that lead to a byte of a variable. A library's members are its own
/// affair.
std::string pathTo(std::int64_t offset, clang::QualType type, const clang::ASTContext& context) {
  const auto sizeOf = [&](clang::QualType part) {
    return std::max<std::int64_t>(context.getTypeSizeInChars(part).getQuantity(), 1);
  };
  if (const clang::ArrayType* array = context.getAsArrayType(type)) {
    const std::int64_t size = sizeOf(array->getElementType());
    return "[" + std::to_string(offset / size) + "]" +
           pathTo(offset % size, array->getElementType(), context);
  }
  const clang::RecordDecl* record = type->getAsRecordDecl();
  if (record == nullptr || !isUsers(*record)) return "";
  for (const clang::FieldDecl* field : record->fields()) {
    const std::int64_t within =
        offset - static_cast<std::int64_t>(context.getFieldOffset(field) / 8);
    if (within >= 0 && within < sizeOf(field->getType()))
      return (field->isAnonymousStructOrUnion() ? "" : "." + field->getNameAsString()) +
             pathTo(within, field->getType(), context);
  }
  return "";
}

MissingHalf missingHalfOf(const Race& race) {
  if (race.earlier.operation != kNone) return MissingHalf::Wait;
  return race.later.isNonCoherent ? MissingHalf::Coherence : MissingHalf::None;
}

}  // namespace

std::string Witnesses::describe(const Trial& trial) {
  const char* contents = std::array{"random", "equal", "sorted"}[trial.choice.contents.kind];
  return describeLaunch(witnessOf(trial, {}, {})) + ", on " + contents + " contents";
}

std::string Witnesses::elementAt(Address address, const Trial& trial) const {
  const unsigned region = regionOf(address);
  if (region != kShared) {
    const auto& buffers = trial.sample.plan.buffers;
    const TypeLayout* element =
        region - kFirstBuffer < buffers.size() ? buffers[region - kFirstBuffer].element : nullptr;
    return trial.outcome.bufferNames[region] + "[" +
           std::to_string(offsetOf(address) / (element != nullptr ? element->size : 1)) + "]";
  }
  const std::int64_t offset = lowBits(address, kRankShift);
  for (const Variable& variable : llvm::reverse(code_.program.sharedVariables)) {
    const clang::VarDecl* declared = code_.variables.lookup(variable.global);
    if (declared != nullptr && offsetOf(variable.address) <= offset)
      return declared->getNameAsString() + pathTo(offset - offsetOf(variable.address),
                                                  declared->getType(), declared->getASTContext());
  }
  return "shared memory";
}

const Effect* Witnesses::effectAt(std::uint32_t site) const {
  const Instruction& instruction = code_.program.code[code_.program.sites[site].at];
  return instruction.op == Op::Effect ? &code_.program.effects[instruction.index] : nullptr;
}

Finding Witnesses::word(const Conflict& conflict, std::vector<crl::Site> sites) const {
  KernelModel model;
  model.sites = std::move(sites);
  model.launch = model_.launch;
  model.instance = model_.instance;
  model.isShapeOverruled = model_.isShapeOverruled;
  return crl::findingOf(conflict, model);
}

Finding Witnesses::findingOf(const ConfirmedRace& confirmed, const crl::Site& store) {
  const Clash& clash = confirmed.clash;
  const auto asEvent = [](const Access& access, int site) {
    crl::Access event;
    event.site = site;
    event.writes = access.writes;
    if (access.isAtomic) event.atomic = access.writes ? AtomicOp::Exchange : AtomicOp::Load;
    if (access.operation != kNone) event.completion = Completion::Unknown;
    event.shape = access.size <= sizeof(std::uint64_t) ? crl::Shape::Scalar : crl::Shape::Aggregate;
    return event;
  };
  const crl::Access first = asEvent(clash.store(), 0);
  const crl::Access second = asEvent(clash.other(), 1);
  Conflict conflict{
      .hazard = clash.hazard,
      .store = &first,
      .other = &second,
      .certainty = confirmed.dependsOnData ? Certainty::InputDependent : Certainty::Certain,
      .keptApartByData = confirmed.isKeptApartByData,
      .acrossIterations =
          clash.race->later.visit > 0 && clash.race->later.site <= clash.race->earlier.site,
      .distance = distanceOf(*clash.race),
      .missingHalf = missingHalfOf(*clash.race),
      .witness = witnessOf(*confirmed.trial, clash.storeThread(), clash.otherThread())};
  Witness& witness = conflict.witness;
  witness.element =
      elementAt(std::max(clash.store().address, clash.other().address), *confirmed.trial);
  std::vector<crl::Site> sites{
      store, code_.sources.describe(code_.placeOf(clash.other().site), clash.other().writes)};
  if (sites[1].location.line == 0) sites[1] = store;
  // An asm statement is a poor name for what it accesses.
  for (crl::Site& site : sites) {
    if (llvm::StringRef(site.text).starts_with("asm")) site.text = witness.element;
  }
  if (const Effect* effect = effectAt(clash.store().site);
      effect != nullptr && effect->kind >= EffectKind::MbarrierInit) {
    // The wrapper of such an instruction is never at fault, so the finding goes to the kernel's
    // file.
    crl::Site& site = sites[0];
    const auto isElsewhere = [&](const Location& call) {
      return call.file != site.via.front().file;
    };
    const std::size_t own = llvm::find_if(site.via, isElsewhere) - site.via.begin();
    site.accessorCalls = site.indexFreeCalls = own == 0 ? 0 : site.via.size() - own + 1;
  }
  Finding finding = word(conflict, std::move(sites));
  explainPipeline(confirmed, finding);
  return finding;
}

std::optional<Finding> Witnesses::findingOfDivergence(const Trial& trial) {
  const Divergence& divergence = *trial.outcome.divergence;
  const crl::Site site = code_.sources.describe(code_.placeOf(divergence.site), false);
  if (site.location.line == 0) return std::nullopt;
  Sync barrier;
  barrier.site = 0;
  Conflict conflict{.hazard = Hazard::DivergentBarrier,
                    .barrier = &barrier,
                    .certainty = (divergence.control & kData) != 0 ? Certainty::InputDependent
                                                                   : Certainty::Certain,
                    .witness = witnessOf(trial, divergence.waiter, divergence.other)};
  conflict.witness.first.action = divergence.hangs ? "waits for ever" : "waits at the barrier";
  conflict.witness.second.action = divergence.hangs ? "cannot end that wait" : "skips it";
  Finding finding = word(conflict, {site});
  if (divergence.stage.barrier == 0) return finding;
  finding.message = "this wait can never end: phase " + std::to_string(divergence.stage.phase) +
                    " of '" + elementAt(divergence.stage.barrier, trial) + "' ";
  if (divergence.missingArrivals > 0) {
    finding.message += "lacks " + std::to_string(divergence.missingArrivals) + " of its arrivals";
    finding.notes.back().message =
        "make the count of the mbarrier the number of arrivals in one phase, and check the parity "
        "of the wait";
  } else {
    finding.message += "expects " + std::to_string(std::abs(divergence.missingBytes)) +
                       (divergence.missingBytes > 0 ? " bytes more" : " bytes fewer") +
                       " than its copies bring";
    finding.notes.back().message = "expect exactly the bytes of all copies that signal this phase";
  }
  return finding;
}

}  // namespace crl::executor
