#include "frontend/library/kokkos.h"

#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/StringSwitch.h>

#include "frontend/census/code.h"
#include "frontend/library/effects.h"
#include "frontend/library/sync_events.h"
#include "model/arithmetic.h"
#include "model/rewrite.h"

namespace crl {
namespace {

using clang::QualType;
using llvm::StringRef;
using Result = std::optional<Operand>;

// A view starts with the address of its elements. A policy starts with words: the first and the
// end of each range, or the sizes of the league, of a team and of a vector.
constexpr std::int64_t kWord = 8;
constexpr std::size_t kMostRanges = 3;

bool isView(QualType type) { return recordName(type) == "View"; }

Term firstWordOf(SymbolicThread& thread, Operand object, std::int64_t index = 0) {
  object.type = thread.context.LongTy;
  if (object.isPlace()) {
    object.address = object.address + index * kWord;
  } else {
    object.value = slice(object.value, index * kWord, kWord);
  }
  return thread.term(object);
}

/// All subscripts but the last choose a row, whatever the layout: no two elements share bytes.
Term rowOf(SymbolicThread& thread, const Operand& view, QualType element,
           llvm::ArrayRef<Operand> rows) {
  const Term start = thread.origins.asPointer(firstWordOf(thread, view), element, view.source);
  if (rows.empty() || thread.run.onHost) return start;
  Substitution selected;
  for (const Target& target : targetsOf(start)) {
    if (!target.base.exists()) continue;
    Terms selectors(target.base->operands);
    for (const Operand& row : rows) selectors.push_back(thread.term(row));
    selected.replace(target.base, thread.memory.addressOf(target.object(), selectors));
  }
  return selected(start);
}

Result subscript(LibraryCall& call) {
  const bool isAtomic = recordName(call.type) == "AtomicElement";  // It holds the address.
  if (!call.type->isReferenceType() && !isAtomic) return std::nullopt;
  const QualType element =
      isAtomic ? templateArguments(call.type)[0].getAsType() : call.type.getNonReferenceType();
  llvm::ArrayRef<Operand> rows = call.arguments;
  const Term column =
      rows.empty() ? call.thread.pool.constant(0) : call.thread.term(rows.consume_back());
  const Term address =
      rowOf(call.thread, *call.self, element, rows) + column * call.thread.types.sizeOf(element);
  return isAtomic ? call.result(address) : SymbolicThread::place(address, element, call.expression);
}

/// A part of a view is in its memory. Where, is known for a row.
Operand subview(LibraryCall& call) {
  SymbolicThread& thread = call.thread;
  const auto choices = llvm::ArrayRef(call.arguments).drop_front();
  const auto rows = choices.take_while([](const Operand& c) { return c.type->isIntegerType(); });
  const auto rest = choices.drop_front(rows.size());
  const bool isRow =
      (rows.empty() || (!rest.empty() && !thread.run.onHost)) &&
      llvm::all_of(rest, [](const Operand& c) { return recordName(c.type) == "ALL_t"; });
  Term start = rowOf(thread, call.arguments[0], thread.context.CharTy,
                     isRow ? rows : llvm::ArrayRef<Operand>());
  if (!isRow) {
    const Symbol offset{.role = Role::Unknown, .name = "a subview", .isDerived = true};
    start = start +
            thread.pool.apply(thread.run.symbolAt(call.key(), offset), thread.run.instanceOf({}));
    if (!thread.run.onHost) thread.run.noteGap("a subview in it is no row of its view", true);
  }
  Operand result = choices.empty() ? thread.load(call.arguments[0])
                                   : thread.unknown(call.expression, call.type, "a subview");
  overwrite(result.value, 0, kWord, scalarValue(start, kWord));
  return call.result(std::move(result.value));
}

/// Each view of scratch memory takes the next bytes of it, so each is an object of its own.
Operand scratchView(LibraryCall& call) {
  SymbolicThread& thread = call.thread;
  const int next = static_cast<int>(thread.model.objects.size());
  const int object = thread.run.symbolAt(call.key(1), {.index = next})->index;
  if (object == next)
    thread.memory.declare({.name = "scratch", .space = Space::Shared, .elementSize = 1});
  const bool isOfTeam = call.term(0).isTrue();
  Operand view = thread.unknown(call.expression, call.type, "the extent of a view");
  const Term start =
      thread.memory.addressOf(object, isOfTeam ? Terms() : Terms{thread.model.threadIdx[1]});
  overwrite(view.value, 0, kWord, scalarValue(start, kWord));
  // The stand-in keeps the extents next.
  for (const auto [index, extent] : llvm::enumerate(llvm::drop_begin(call.arguments))) {
    const auto offset = static_cast<std::int64_t>(index + 1) * kWord;
    if (extent.type->isIntegerType() && offset < thread.types.sizeOf(call.type))
      overwrite(view.value, offset, kWord, scalarValue(thread.term(extent), kWord));
  }
  return view;
}

Result atomic(LibraryCall& call, StringRef operation) {
  SymbolicThread& thread = call.thread;
  if (thread.run.onHost || call.arguments.empty()) return std::nullopt;
  const bool givesNewValue = operation.consume_back("_fetch");
  operation.consume_front("fetch_");
  if (operation.starts_with("inc") || operation.starts_with("dec")) {
    const Term step = thread.pool.constant(operation.starts_with("inc") ? 1 : -1);
    call.arguments.push_back(thread.scalar(step, thread.context.IntTy));
    operation = "add";
  }
  const AtomicOp kind = llvm::StringSwitch<AtomicOp>(operation)
                            .Cases({"add", "sub"}, AtomicOp::Add)
                            .Case("load", AtomicOp::Load)
                            .Cases({"store", "assign"}, AtomicOp::Store)
                            .Case("exchange", AtomicOp::Exchange)
                            .Case("compare_exchange", AtomicOp::CompareExchange)
                            .Case("and", AtomicOp::And)
                            .Case("or", AtomicOp::Or)
                            .Case("max", AtomicOp::Max)
                            .Default(AtomicOp::Other);
  if (kind == AtomicOp::Load)
    call.arguments.push_back(thread.scalar(thread.pool.constant(0), call.type));
  call.variant = static_cast<int>(kind);
  Operand old = effects::atomicFunction(call);
  if (!givesNewValue) return old;
  if (kind != AtomicOp::Add) return effects::ignore(call);
  return call.result(thread.term(old) + (operation == "sub" ? -call.term(1) : call.term(1)));
}

/// The numbers in an argument that is a list of them.
Terms numbersIn(SymbolicThread& thread, const Operand& list) {
  Terms numbers;
  const clang::ConstantArrayType* array = thread.context.getAsConstantArrayType(list.type);
  if (array == nullptr && recordName(list.type) != "Array") return numbers;
  const QualType type =
      array != nullptr ? array->getElementType() : templateArguments(list.type)[0].getAsType();
  const std::int64_t size = thread.types.sizeOf(type);
  const Term address = thread.addressOf(list);
  for (std::int64_t at = 0; at < thread.types.sizeOf(list.type); at += size)
    numbers.push_back(thread.term(SymbolicThread::place(address + at, type, list.source)));
  return numbers;
}

Result makePolicy(LibraryCall& call) {
  SymbolicThread& thread = call.thread;
  Terms words;
  std::vector<Terms> lists;
  for (const auto [index, argument] : llvm::enumerate(call.arguments)) {
    if (recordName(argument.type) == call.name) return call.result(thread.load(argument).value);
    if (argument.type->isArithmeticType() || argument.type->isEnumeralType()) {
      words.push_back(argument.type->isFloatingType() ? Term() : thread.term(argument));
    } else if (recordName(argument.type) == "AUTO_t") {
      words.emplace_back();
    } else if (Terms numbers = numbersIn(thread, argument); !numbers.empty()) {
      lists.push_back(std::move(numbers));
    }
  }
  if (call.name == "TeamPolicy" && words.size() == 2) words.push_back(thread.pool.constant(1));
  if (lists.size() >= 2) {
    for (const auto [first, end] : llvm::zip(lists[0], lists[1])) words.append({first, end});
  }
  Operand policy = thread.unknown(call.expression, call.type, "a policy");
  for (const auto [index, word] : llvm::enumerate(words)) {
    const auto offset = static_cast<std::int64_t>(index) * kWord;
    if (word.exists() && index < 2 * kMostRanges)
      overwrite(policy.value, offset, kWord, scalarValue(word, kWord));
  }
  return policy;
}

/// The stand-in calls this where a team, or the lanes of one of its threads, agree on a value.
Operand agree(LibraryCall& call) {
  SymbolicThread& thread = call.thread;
  const auto lanes = thread.model.blockDim[0].constant();
  const Group group = call.term(1).isTrue() ? Group{Scope::Block}
                      : lanes               ? Group::warp(*lanes)
                                            : Group::warp();
  call.assign(call.arguments[0], thread.run.groupValue(call.key(), group, kData | kWritten));
  return call.nothing();
}

/// Adds what a policy's template arguments say. False where it does not run in parallel.
bool readProperties(llvm::ArrayRef<clang::TemplateArgument> properties, QualType& tag,
                    std::size_t& rank) {
  for (const clang::TemplateArgument& property : properties) {
    if (property.getKind() == clang::TemplateArgument::Pack)
      return readProperties(property.pack_elements(), tag, rank);
    if (property.getKind() != clang::TemplateArgument::Type) continue;
    const QualType type = property.getAsType();
    if (recordName(type) == "Serial") return false;
    if (recordName(type) == "Rank") rank = integerArgument(templateArguments(type), 0).value_or(1);
    if (type->isRecordType() && isUsers(*type->getAsRecordDecl())) tag = type;
  }
  return true;
}

}  // namespace

std::optional<Operand> callKokkos(LibraryCall& call) {
  if (libraryOf(*call.callee) != "Kokkos" || call.type->isDependentType()) return std::nullopt;
  SymbolicThread& thread = call.thread;
  StringRef name = call.name;
  const bool constructs = llvm::isa<clang::CXXConstructorDecl>(call.callee);
  const bool takesView = !call.arguments.empty() && isView(call.arguments[0].type);
  if (takesView && (name == "subview" || (constructs && name == "View"))) return subview(call);
  if (constructs && name == "View" && !thread.run.onHost && !call.arguments.empty() &&
      recordName(call.arguments[0].type) == "ScratchMemorySpace")
    return scratchView(call);
  // Each call gives other numbers.
  if ((name == "get_state" || name == "partial_sum") && !thread.run.onHost)
    return call.result(thread.run.groupValue(call.key(), {}, kData));
  if (call.self && isView(call.self->type)) {
    if (name == "operator()" || name == "operator[]" || name == "access") return subscript(call);
    if (name == "data")
      return call.result(rowOf(thread, *call.self, call.type->getPointeeType(), {}));
    if (name != "operator=" || !takesView) return std::nullopt;
    thread.store(*call.self, thread.load(call.arguments[0]).value, call.expression);
    return call.self;
  }
  if (constructs && name.ends_with("Policy")) return makePolicy(call);
  if (call.self && name.starts_with("set_") && recordName(call.self->type).ends_with("Policy"))
    return call.self;
  if (name == "require" && !call.arguments.empty())
    return call.result(thread.load(call.arguments[0]).value);
  if (name.consume_front("atomic_") && !call.self) return atomic(call, name);
  if (thread.run.onHost) return std::nullopt;
  if (name == "agree_on") return agree(call);
  if (name != "join_lanes") return std::nullopt;
  const auto lanes = thread.model.blockDim[0].constant();
  if (!lanes) {
    addOpaque(thread, call.expression, Group::warp(), kBoth, "the end of a loop over vector lanes");
  } else if (*lanes > 1) {
    addBarrier(thread, call.expression, Group::warp(*lanes), {.mayDiverge = true});
  }
  return call.nothing();
}

std::optional<FunctorCalls> kokkosCallsOf(LibraryCall& call) {
  SymbolicThread& thread = call.thread;
  const auto* functor = llvm::find_if(call.arguments, [](const Operand& argument) {
    return argument.type->isRecordType() && isUsers(*argument.type->getAsRecordDecl());
  });
  if (functor == call.arguments.end() || functor == call.arguments.begin()) return std::nullopt;
  const Operand& policy = *std::prev(functor);
  const StringRef kind = recordName(policy.type);
  QualType tag;
  std::size_t rank = 1;
  if (!readProperties(templateArguments(policy.type), tag, rank) || rank > kMostRanges)
    return std::nullopt;
  const Term one = thread.pool.constant(1);
  FunctorCalls calls{
      .call = call.expression, .functor = thread.load(*functor), .counts = {one, one, one}};
  const auto word = [&](std::size_t index) {
    return firstWordOf(thread, policy, static_cast<std::int64_t>(index));
  };
  const auto addRange = [&](int axis, Term first, Term end) {
    calls.arguments.push_back(
        {FunctorArgument::kIndex, thread.scalar(first, thread.context.IntTy), axis});
    calls.counts[axis] = end - first;
  };
  if (!tag.isNull()) calls.arguments.push_back({FunctorArgument::kOwn, {.type = tag}});
  if (policy.type->isArithmeticType() || policy.type->isEnumeralType()) {
    addRange(0, thread.pool.constant(0), thread.term(policy));
  } else if (kind == "TeamPolicy") {
    constexpr std::int64_t kDim = 4;
    calls.counts[0] = word(0);
    calls.team = {{0, kDim, word(2)}, {kDim, kDim, word(1)}, {2 * kDim, kDim, one}};
    calls.arguments.push_back({FunctorArgument::kOwn});
  } else if (kind == "RangePolicy" || kind == "MDRangePolicy") {
    for (std::size_t axis = 0; axis < rank; ++axis)
      addRange(static_cast<int>(axis), word(2 * axis), word(2 * axis + 1));
  } else {
    return std::nullopt;
  }
  const std::size_t member = calls.arguments.size() - 1;
  const auto results = std::max<std::ptrdiff_t>(call.arguments.end() - functor - 1, 1);
  if (call.name != "parallel_for")
    calls.arguments.insert(calls.arguments.end(), results, {FunctorArgument::kOwn});
  // Earlier passes of a scan are to have no effects.
  if (call.name == "parallel_scan") calls.arguments.push_back({FunctorArgument::kTrue});
  calls.method = callOperatorFor(thread, calls.functor.type, calls.arguments, tag);
  if (calls.method == nullptr) return std::nullopt;
  // Only the stand-in's handle of a team has bodies to follow.
  const QualType handle = calls.method->getParamDecl(member)->getType().getNonReferenceType();
  if (kind == "TeamPolicy" && recordName(handle) != "TeamMember") return std::nullopt;
  return calls;
}

}  // namespace crl
