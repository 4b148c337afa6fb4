#include "engine/streams/footprints.h"

#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>

#include "frontend/interpreter/interpreter.h"
#include "frontend/lowering/launch_import.h"
#include "frontend/source/source_location.h"
#include "model/arithmetic.h"
#include "model/limits.h"
#include "model/rewrite.h"

namespace crl {
namespace {

/// In terms. A larger access is left out of the footprint, since its queries would stay open.
constexpr unsigned kLargestAccess = 2'000;

/// Notes where a thread waits for the kernel before its own.
class DependencyWaits : public RunObserver {
 public:
  explicit DependencyWaits(Run& run) : run_(run) {}

  std::optional<Operand> callLibrary(LibraryCall& call) override {
    if (call.name == "cudaGridDependencySynchronize") note();
    return std::nullopt;
  }
  void noteAssembly(const clang::GCCAsmStmt& statement) override {
    if (llvm::StringRef(statement.getAsmString()).contains("griddepcontrol.wait")) note();
  }

  /// When none has come before `access`.
  Term allFollow(const Access& access) const {
    Term isEarly = run_.pool.boolean(true);
    for (const Event& wait : waits) {
      if (wait.position > access.position) continue;
      // One thread may wait for the others, and one iteration for the rest.
      const bool mayCoverMore =
          !wait.loops.empty() || llvm::any_of(run_.model.syncs, [&](const Sync& sync) {
            return sync.kind != SyncKind::Exit && sync.position > wait.position;
          });
      isEarly = mayCoverMore ? run_.pool.boolean(false) : isEarly && !wait.guard;
    }
    return isEarly;
  }

  std::vector<Event> waits;

 private:
  void note() {
    if (!run_.rehearsing) waits.push_back(run_.event(-1, {}));
  }

  Run& run_;
};

/// Before sm_90 a kernel's wait is compiled out, and so is not in sight.
bool showsDependencyWaits(const ParsedUnit& unit) {
  // The `__CUDA_ARCH__` from which a kernel can wait for the one before it.
  constexpr unsigned kFirstWithWaits = 900;
  if (unit.sema == nullptr) return false;
  const clang::Preprocessor& preprocessor = unit.sema->getPreprocessor();
  const clang::MacroInfo* macro =
      preprocessor.getMacroInfo(&unit.context.Idents.get("__CUDA_ARCH__"));
  unsigned number = 0;
  return macro != nullptr && macro->getNumTokens() == 1 &&
         !llvm::StringRef(preprocessor.getSpelling(macro->tokens()[0])).getAsInteger(10, number) &&
         number >= kFirstWithWaits;
}

}  // namespace

Term Footprints::import(Term term) {
  if (const Term known = imports_.lookup(term); known.exists()) return known;
  Term result;
  if (term.is(Op::Apply) || term.is(Op::Least)) {
    const bool isNamed = term.is(Role::Parameter) && term.isVariable() &&
                         !llvm::StringRef(term->symbol->name).contains(' ');
    result = pool_.variable({term.is(Role::Counter) ? Role::Counter : Role::Parameter,
                             isNamed ? term->symbol->name : "", term->range});
  } else {
    Terms operands;
    for (const Term operand : term->operands) operands.push_back(import(operand));
    result = rebuild(pool_, term, operands);
  }
  return imports_[term] = result;
}

void Footprints::add(Term pointer, const Region& region, Footprint& footprint) {
  pointer = host_.origins.asPointer(pointer, host_.context.CharTy, nullptr);
  for (const Target& target : targetsOf(pointer)) {
    if (!target.base.exists()) continue;
    Region& one = footprint.regions.emplace_back(region);
    one.buffer = target.base;
    one.start = import(target.offset);
    one.offset = one.start + region.offset;
    one.guard = region.guard && import(target.condition);
  }
}

void Footprints::addSpan(const ByteRange& span, Footprint& footprint) {
  Region region{.offset = pool_.constant(0), .guard = pool_.boolean(true), .writes = span.writes};
  const auto addCounter = [&](Term count, Term stride) {
    const Term counter = pool_.variable({Role::Counter, "", Interval::atLeast(0)});
    region.offset = region.offset + counter * stride;
    region.guard = region.guard && lt(counter, import(count));
  };
  constexpr std::int64_t kWidestScalar = 16;
  if (span.bytes.is(Op::Constant) && span.bytes->range.within({1, kWidestScalar})) {
    region.width = span.bytes->value;
  } else {
    addCounter(span.bytes, pool_.constant(1));
  }
  if (!span.rows.exists()) region.length = import(span.bytes);
  if (span.rows.exists()) addCounter(span.rows, import(span.pitch));
  if (span.source != nullptr) region.name = textOf(span.source->getSourceRange(), host_.context);
  add(span.pointer, region, footprint);
}

void Footprints::addLaunch(const Launch& launch, Footprint& footprint) {
  const ParsedUnit& unit = launch.functor ? host_.unit : unit_;
  const clang::FunctionDecl* kernel = launch.functor ? launch.kernel : onDevice_(*launch.kernel);
  if (kernel == nullptr) return;
  KernelModel& model = models_.emplace_back();
  SymbolicThread device(unit, model, false);
  device.kernel = kernel;
  const KernelInputs inputs = importLaunch(device, *kernel, host_, &launch, {});
  DependencyWaits observer(device.run);
  device.run.stepsLeft = limits::streams::kStepsInKernel;
  Interpreter interpreter(device, {}, &observer);
  if (inputs.functor) {
    interpreter.runFunctor(*inputs.functor);
  } else {
    interpreter.runEntry(*kernel, inputs.arguments);
  }
  stepsRun += device.run.stepsRun;
  if (model.unreliable) return;
  footprint.mayWait = !observer.waits.empty() || !model.gap.empty() || !showsDependencyWaits(unit);

  llvm::DenseMap<Term, Term> onHost;
  llvm::DenseMap<Term, Term> formulas;
  llvm::DenseMap<Term, Term> exports;
  for (const auto& [name, origin] : inputs.origins) onHost[name] = origin;
  for (const auto& [name, formula] : inputs.definitions) formulas[name] = formula;
  for (const auto [address, variable] : host_.deviceVariables()) {
    for (const auto [index, object] : llvm::enumerate(model.objects)) {
      if (object.space == Space::Global && !object.assumedDistinct &&
          object.name == variable->getName())
        onHost[device.memory.addressOf(static_cast<int>(index))] = address;
    }
  }
  const auto exported = [&](Term term, const auto& self) -> Term {
    if (const Term known = exports.lookup(term); known.exists()) return known;
    if (const Term origin = onHost.lookup(term); origin.exists()) return import(origin);
    if (const Term formula = formulas.lookup(term); formula.exists()) return self(formula, self);
    Terms operands;
    for (const Term operand : term->operands) operands.push_back(self(operand, self));
    const Term result = rebuild(pool_, term, operands);
    return exports[term] = result;
  };

  Terms facts = model.facts;
  for (int axis = 0; axis < 3; ++axis) {
    facts.push_back(lt(model.threadIdx[axis], model.blockDim[axis]));
    facts.push_back(lt(model.blockIdx[axis], model.gridDim[axis]));
  }
  const Term runs = exported(allOf(*model.pool, facts), exported);
  llvm::DenseSet<std::tuple<int, Term, Term, Term, int>> seen;
  for (const Access& access : model.accesses) {
    const Term pointer = onHost.lookup(device.memory.addressOf(access.object));
    // A volatile word is a flag, with a protocol of its own.
    if (!pointer.exists() || access.isVolatile || !access.selectors.empty() ||
        access.offset.has(kApproximate) ||
        access.offset->size + access.guard->size > kLargestAccess)
      continue;
    const bool isShown = !observer.waits.empty() || !footprint.mayWait;
    const Term isEarly =
        isShown && model.gap.empty() ? observer.allFollow(access) : model.pool->boolean(false);
    if (!seen.insert({access.object, access.offset, access.guard, isEarly, access.writes}).second)
      continue;
    add(pointer,
        {.offset = exported(access.offset, exported),
         .width = access.width,
         .guard = runs && exported(access.guard, exported),
         .isEarly = exported(isEarly, exported),
         .writes = access.writes,
         .isAtomic = access.isAtomic() && access.scope >= Scope::Device,
         .isForHost = access.isAtomic() && access.scope == Scope::System,
         .name = model.objects[access.object].name,
         .site = device.sites.describe(access.site, unit.context)},
        footprint);
  }
}

const Footprint& Footprints::of(const Step& step) {
  const auto [entry, isNew] = footprints_.try_emplace(&step);
  if (isNew) {
    for (const ByteRange& span : step.spans) addSpan(span, entry->second);
    for (const Launch& launch : step.launches) addLaunch(launch, entry->second);
  }
  return entry->second;
}

}  // namespace crl
