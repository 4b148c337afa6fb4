#include "frontend/lowering/launch_import.h"

#include <llvm/Support/FormatVariadic.h>

#include "frontend/census/code.h"
#include "frontend/library/functor_calls.h"
#include "frontend/lowering/host_values.h"
#include "frontend/source/source_location.h"
#include "model/rewrite.h"

namespace crl {
namespace {

constexpr std::int64_t kDimSize = 4;
/// The elements of an array in an argument are imported one by one up to here; those of an array
/// that the host has not set one by one only if it is as short as a list of extents.
constexpr std::int64_t kMostElements = 80;
constexpr std::int64_t kMostExtents = 4;

std::string memberName(const std::string& owner, const clang::CXXRecordDecl& record,
                       const clang::FieldDecl& field) {
  if (llvm::is_contained({"thrust", "cuda", "Kokkos"}, libraryOf(record)) &&
      !field.getType()->isArrayType())
    return owner;
  if (!record.isLambda()) return (owner.empty() ? "" : owner + ".") + field.getNameAsString();
  const clang::LambdaCapture& capture = *record.getCapture(field.getFieldIndex());
  return capture.capturesVariable() ? capture.getCapturedVar()->getNameAsString() : "this";
}

/// `known` may have gaps, or be empty.
Value importValue(SymbolicThread& device, HostValues& host, const Value& known,
                  clang::QualType type, const std::string& name) {
  const Types& types = device.types;
  const std::int64_t size = types.sizeOf(type);
  const Term whole = known.size() == 1 && known[0].size == size ? known[0].term : Term();
  if (type->isPointerType() || type->isReferenceType())
    return scalarValue(host.pointer(whole, name, type->getPointeeType()), kPointerSize);
  if (!type->isRecordType() && !type->isArrayType()) {
    if (whole.exists() && size == kPointerSize && whole.is(Role::Address))
      return scalarValue(host.pointer(whole, name, device.context.CharTy), size);
    const Interval range = types.rangeOf(type);
    const Term term = whole.exists() ? host.number(whole, range) : host.parameter(range);
    if (range.boundedBelow() && !term.is(Op::Constant))
      device.model.facts.push_back(ge(term, range.low));
    if (type->isIntegralOrEnumerationType()) device.model.arguments.push_back({name, term});
    return scalarValue(term, size);
  }
  if (recordName(type) == "CUtensorMap_st") {
    const Value head = slice(known, 0, kPointerSize);
    const std::int64_t tagged = head.size() == 1 ? head[0].term.constant().value_or(0) : 0;
    Value map = scalarValue(host.parameter({}), size);
    overwrite(map, 0, kPointerSize, scalarValue(device.pool.constant(tagged), kPointerSize));
    return map;
  }
  Value result = scalarValue(whole.exists() ? host.number(whole) : host.parameter({}), size);
  const auto addPart = [&](std::int64_t offset, clang::QualType partType,
                           const std::string& partName) {
    // An empty base has the same bytes as another part.
    const clang::CXXRecordDecl* record = partType->getAsCXXRecordDecl();
    if (Types::hasLayout(record) && record->isEmpty()) return;
    const std::int64_t partSize = types.sizeOf(partType);
    if (const Value part = slice(known, offset, partSize); !part.empty())
      overwrite(result, offset, partSize, importValue(device, host, part, partType, partName));
  };
  if (const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl(); Types::hasLayout(record)) {
    for (const clang::CXXBaseSpecifier& base : record->bases())
      addPart(types.offsetOfBase(record, base.getType()->getAsCXXRecordDecl()), base.getType(),
              name);
    for (const clang::FieldDecl* field : record->fields()) {
      if (field->isBitField() || record->isUnion()) continue;
      addPart(types.bitOffsetOf(*field) / 8, field->getType(), memberName(name, *record, *field));
    }
  } else if (const auto* array = device.context.getAsConstantArrayType(type);
             array != nullptr && (known.size() > 1 || array->getSExtSize() <= kMostExtents)) {
    for (std::int64_t i = 0; i < std::min(array->getSExtSize(), kMostElements); ++i) {
      addPart(i * types.sizeOf(array->getElementType()), array->getElementType(),
              name + "[" + std::to_string(i) + "]");
    }
  }
  return result;
}

void importFunctor(SymbolicThread& device, HostValues& host, FunctorCalls calls,
                   KernelInputs& inputs) {
  for (Operand* input : calls.inputs()) {
    const bool isNamed = input != &calls.functor && input->source != nullptr;
    const std::string name = isNamed ? textOf(input->source->getSourceRange(), device.context) : "";
    input->value = importValue(device, host, input->value, input->type, name);
    inputs.arguments.push_back(input->value);
    inputs.signature += input->type.getAsString();
  }
  std::erase_if(device.model.arguments, [](const NamedTerm& each) { return each.name.empty(); });
  // The call is where the results are stored.
  if (calls.output) inputs.signature += llvm::formatv("{0}", static_cast<const void*>(calls.call));
  for (Term& count : calls.counts) {
    count = host.number(count);
    inputs.arguments.push_back(scalarValue(count, kPointerSize));
  }
  inputs.functor = std::make_shared<FunctorCalls>(std::move(calls));
}

/// One half of a launch's shape.
struct Extent {
  const char* idName;
  const char* dimName;
  Role idRole;
  Interval range;
  Axes& ids;
  Axes& dims;
  std::array<bool, 3>& isSet;
  std::array<bool, 3>* isFromCall = nullptr;
};

/// Whether the host's code gives an extent a value of its own, be it in only one of its cases.
bool showsValue(Term extent) {
  const auto choosesConstant = [](Term part) {
    return part.is(Op::Ite) && (part[1].is(Op::Constant) || part[2].is(Op::Constant));
  };
  return extent.is(Op::Constant) || extent.has(kCounter) || hasPart(extent, 0, choosesConstant);
}

/// Returns whether the extent may differ from the stated one.
bool importExtent(KernelModel& model, HostValues& importer, const Extent& extent,
                  const Value& given, const std::optional<Dim3>& stated, bool overrules) {
  bool departs = false;
  TermPool& pool = *model.pool;
  std::array<Term, 3> original;
  for (int axis = 0; axis < 3; ++axis) {
    const Value cells = slice(given, axis * kDimSize, kDimSize);
    if (cells.size() == 1) original[axis] = cells[0].term;
  }
  const auto isMember = [](Term term) { return !term.exists() || isPart(term); };
  const bool isOfUnknownOrigin = llvm::all_of(original, isMember);
  for (int axis = 0; axis < 3; ++axis) {
    const std::string suffix = std::string(".") + "xyz"[axis];
    Term dim;
    if (original[axis].exists() && !isOfUnknownOrigin && !(stated && overrules)) {
      dim = importer.number(original[axis], extent.range, true);
      if (dim.is(Op::Constant) && !dim->range.within(extent.range)) dim = {};
    }
    if (stated) {
      const Term wanted = pool.constant((*stated)[axis]);
      if (!dim.exists()) {
        dim = wanted;
      } else if (!showsValue(original[axis]) && wanted->range.within(dim->range)) {
        model.facts.push_back(eq(std::exchange(dim, wanted), wanted));
      }
      departs |= dim != wanted;
    }
    if (extent.isFromCall != nullptr && dim.exists() && !dim.is(Op::Constant))
      (*extent.isFromCall)[axis] = comesFromCall(original[axis]);
    extent.isSet[axis] = dim.exists();
    if (!dim.exists() || !(dim.is(Op::Constant) || dim.is(Op::Apply))) {
      const Interval range =
          dim.exists() ? Interval{std::clamp(dim->range.low, extent.range.low, extent.range.high),
                                  std::clamp(dim->range.high, extent.range.low, extent.range.high)}
                       : extent.range;
      const Term symbol = pool.variable({Role::Shape, extent.dimName + suffix, range, axis});
      if (dim.exists() && symbol.is(Op::Apply)) importer.definitions.push_back({symbol, dim});
      dim = symbol;
    }
    if (isOfUnknownOrigin && original[axis].exists() && dim.is(Role::Shape))
      importer.bind(original[axis], dim);
    model.facts.push_back(ge(dim, 1));
    const std::int64_t most = std::min(dim->range.high, extent.range.high);
    extent.dims[axis] = dim;
    extent.ids[axis] = pool.variable(
        {extent.idRole, extent.idName + suffix, {0, most < kUnbounded ? most - 1 : most}, axis});
  }
  return departs;
}

/// Parameters are named by their order alone, and functions not at all.
std::string signatureOf(Term term, const SymbolicThread& device) {
  std::string text = toString(term);
  for (const Term symbol : symbolsOf(term)) {
    llvm::raw_string_ostream(text)
        << ' ' << symbol->range.low << ' ' << symbol->range.high << ' ' << symbol->symbol->isDerived
        << symbol->symbol->isIndirect << device.functionAt(symbol);
  }
  return text + ";";
}

}  // namespace

KernelInputs importLaunch(SymbolicThread& device, const clang::FunctionDecl& kernel,
                          const SymbolicThread& host, const Launch* launch,
                          const StatedShape& stated) {
  KernelModel& model = device.model;
  HostValues importer(
      device, host, launch != nullptr ? launch->path : host.pool.boolean(true),
      launch != nullptr ? llvm::ArrayRef(launch->arguments) : llvm::ArrayRef<Value>());
  const Value none;
  KernelInputs inputs;
  inputs.departsFromStatedShape =
      importExtent(model, importer,
                   {"threadIdx",
                    "blockDim",
                    Role::ThreadIdx,
                    {1, model.mostThreads},
                    model.threadIdx,
                    model.blockDim,
                    model.blockDimSet,
                    &model.blockDimFromCall},
                   launch != nullptr ? launch->block : none, stated.block, stated.overrules);
  inputs.departsFromStatedShape |=
      importExtent(model, importer,
                   {"blockIdx", "gridDim", Role::BlockIdx, Interval::atLeast(1), model.blockIdx,
                    model.gridDim, model.gridDimSet},
                   launch != nullptr ? launch->grid : none, stated.grid, stated.overrules);
  if (launch != nullptr && launch->functor) {
    importFunctor(device, importer, *launch->functor, inputs);
  } else {
    for (const auto [index, parameter] : llvm::enumerate(kernel.parameters())) {
      inputs.arguments.push_back(importValue(device, importer,
                                             launch != nullptr ? launch->arguments[index] : none,
                                             parameter->getType(), parameter->getNameAsString()));
    }
  }
  for (const Value& argument : inputs.arguments) {
    for (const Cell& cell : argument) inputs.signature += signatureOf(cell.term, device);
  }
  for (const BufferStart& start :
       launch != nullptr ? llvm::ArrayRef(launch->starts) : llvm::ArrayRef<BufferStart>()) {
    const Object* object = importer.addStart(start);
    if (object == nullptr) continue;
    inputs.signature += object->name + std::to_string(static_cast<int>(object->start));
    for (const Cell& cell : llvm::concat<const Cell>(object->contents, start.pointers))
      inputs.signature += std::to_string(cell.offset) + toString(cell.term);
  }
  importer.addFacts();
  for (const bool isFromCall : model.blockDimFromCall) inputs.signature += isFromCall ? '1' : '0';
  for (const Term term : llvm::concat<Term>(model.blockDim, model.gridDim, model.facts)) {
    inputs.signature += signatureOf(term, device);
  }
  inputs.origins = std::move(importer.origins);
  inputs.definitions = std::move(importer.definitions);
  for (const Definition& definition : inputs.definitions)
    inputs.signature += signatureOf(definition.formula, device);
  return inputs;
}

}  // namespace crl
