#include <clang/AST/DeclTemplate.h>

#include "frontend/census/code.h"
#include "frontend/library/host_calls.h"
#include "frontend/library/iterators.h"
#include "frontend/library/library_table.h"

namespace crl::effects {
namespace {

constexpr llvm::StringLiteral kView = "a view of a tensor";

bool isAnyOf(llvm::StringRef name, std::initializer_list<llvm::StringRef> names) {
  return llvm::is_contained(names, name);
}

bool holdsAnyOf(llvm::StringRef name, std::initializer_list<llvm::StringRef> words) {
  return llvm::any_of(words, [&](llvm::StringRef word) { return name.contains_insensitive(word); });
}

/// By its name, a function that gives other memory each time.
bool allocates(llvm::StringRef name) {
  return holdsAnyOf(name, {"alloc", "new", "next", "create", "make", "clone", "copy", "acquire",
                           "take", "pop", "request", "release", "reserve", "borrow", "fresh"});
}

/// `const_data_ptr` and `mutable_data_ptr` are `data_ptr`.
llvm::StringRef withoutQualifier(llvm::StringRef name) {
  name.consume_front("const_");
  name.consume_front("mutable_");
  return name;
}

/// The names under which containers, tensors and smart pointers give their first element.
bool givesContents(llvm::StringRef name) {
  return isAnyOf(withoutQualifier(name), {"data", "data_ptr", "get", "begin", "cbegin"});
}

/// Adds what tells an object from others. A copy of a handle, such as a tensor, leads to the same
/// memory, but a copy of a vector does not.
void addIdentity(SymbolicThread& thread, const Operand& object, Terms& inputs) {
  const Operand value = thread.load(object);
  if (!value.value.empty()) inputs.push_back(thread.term(value));
  const bool isHandle = value.value.size() == 1 && !inputs.back().is(Op::Constant) &&
                        !recordName(object.type).contains("vector");
  if (object.isPlace() && object.type->isRecordType() && !isHandle)
    inputs.push_back(object.address);
}

Term pointerFrom(LibraryCall& call, Term bits) {
  return call.thread.origins.asPointer(bits, call.thread.context.CharTy, nullptr);
}

/// The ends and the elements of Thrust's vectors. Null for other calls.
Term inThrustVector(LibraryCall& call) {
  SymbolicThread& thread = call.thread;
  const bool givesAddress =
      iteratorKindOf(call.type) == IteratorKind::Pointer || isThrustReference(call.type);
  if (!call.self || !recordName(call.self->type).contains("vector") ||
      libraryOf(*call.callee) != "thrust" || !givesAddress)
    return {};
  Term index;
  if (givesContents(call.name)) index = thread.pool.constant(0);
  if (call.name == "operator[]") index = call.term(0);
  if (call.name == "end" || call.name == "cend")
    index = askFunction(call, "size", thread.term(*call.self));
  if (!index.exists()) return {};
  return contentsOf(call, *call.self) + index * thread.types.sizeOf(pointeeOf(call.type));
}

bool isSmartPointer(clang::QualType type) {
  return isAnyOf(recordName(type), {"unique_ptr", "shared_ptr"});
}

/// The objects that only wrap a pointer which they are given. Empty for other calls.
Value wrapperOfPointer(LibraryCall& call) {
  const bool isPitched = call.name == "make_cudaPitchedPtr";
  const bool owns = llvm::isa<clang::CXXConstructorDecl>(call.callee) && isSmartPointer(call.type);
  if ((!isPitched && !owns) || call.arguments.empty() || !call.arguments[0].type->isPointerType())
    return {};
  const Term pointer = pointerFrom(call, call.term(0));
  if (owns) return scalarValue(pointer, call.thread.types.sizeOf(call.type));
  Value members{{0, kPointerSize, pointer}};
  for (std::size_t index = 1; index < call.arguments.size(); ++index)
    members.push_back({kPointerSize * std::ssize(members), kPointerSize, call.term(index)});
  return members;
}

bool isGetter(LibraryCall& call) {
  const clang::QualType type = call.type;
  const bool leadsElsewhere = type->isPointerType() || type->isReferenceType();
  if (allocates(call.name) || llvm::isa<clang::CXXConstructorDecl>(call.callee)) return false;
  const auto isObject = [](const Operand& a) {
    return a.type->isRecordType() || a.type->isPointerType();
  };
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(call.callee);
  if (method == nullptr || !call.self) {
    return type->isPointerType() && llvm::all_of(call.arguments, isObject) &&
           holdsAnyOf(call.name, {"get", "ptr", "pointer", "data"});
  }
  if (llvm::any_of(call.arguments, isObject)) return false;
  if (isAnyOf(call.name,
              {"operator[]", "at", "operator*", "operator->", "front", "back", "end", "value"}) ||
      givesContents(call.name))
    return leadsElsewhere || (call.arguments.empty() && type->isRecordType());
  // A `size_t` is a size to allocate, where an `int` is the number of a row or a level.
  const auto isSize = [&](const clang::ParmVarDecl* parameter) {
    return call.thread.context.hasSameUnqualifiedType(parameter->getType(),
                                                      call.thread.context.getSizeType());
  };
  if (leadsElsewhere)
    return method->isConst() ||
           (type->isPointerType() && llvm::none_of(method->parameters(), isSize));
  // What has the object's own type is mostly computed from it, into memory of its own.
  if (type->isRecordType()) {
    return method->isConst() && call.arguments.empty() &&
           !clang::declaresSameEntity(type->getAsRecordDecl(), method->getParent());
  }
  return type->isIntegerType() && call.arguments.empty() && !isLibraryFunction(*method) &&
         holdsAnyOf(call.name, {"get", "size", "width", "height", "depth", "rows", "cols", "count",
                                "length", "stride", "pitch"});
}

}  // namespace

Term contentsOf(LibraryCall& call, const Operand& container) {
  Terms inputs;
  addIdentity(call.thread, container, inputs);
  if (isSmartPointer(container.type) && inputs.size() == 1 && inputs[0].is(Role::Address) &&
      inputs[0] != container.address)
    return inputs[0];
  while (!inputs.empty() && inputs[0].is(Role::Operation) && inputs[0]->symbol->name == kView)
    inputs[0] = inputs[0][0];
  const Symbol symbol{.role = Role::Operation, .name = "contents"};
  const StepKey key = llvm::hash_combine(llvm::StringRef(symbol.name), inputs.size());
  return pointerFrom(call, call.thread.pool.apply(call.thread.run.symbolAt(key, symbol), inputs));
}

std::optional<Operand> callGetter(LibraryCall& call) {
  SymbolicThread& thread = call.thread;
  if (const Term address = inThrustVector(call); address.exists()) return call.result(address);
  if (Value wrapper = wrapperOfPointer(call); !wrapper.empty())
    return Operand{.type = call.type, .source = call.expression, .value = std::move(wrapper)};
  if (call.self && recordName(call.type) == "Tensor" && recordName(call.self->type) == "Tensor") {
    // These give the tensor itself whenever they can, and those its memory in another shape.
    if (isAnyOf(call.name, {"contiguous", "detach"})) return call.result(thread.term(*call.self));
    if (isAnyOf(call.name, {"view", "view_as", "reshape", "flatten", "squeeze", "unsqueeze"})) {
      const Symbol* view = thread.run.symbolAt(call.key(), {Role::Operation, kView.str()});
      return call.result(thread.pool.apply(view, thread.term(*call.self)));
    }
  }
  if (!isGetter(call)) return std::nullopt;
  if (call.self && call.arguments.empty() && call.type->isPointerType() && givesContents(call.name))
    return call.result(contentsOf(call, *call.self));
  Terms inputs;
  if (call.self) addIdentity(thread, *call.self, inputs);
  for (const Operand& argument : call.arguments) addIdentity(thread, argument, inputs);
  const Term answer = askFunction(call, withoutQualifier(call.name), inputs);
  if (call.type->isReferenceType())
    return SymbolicThread::place(pointerFrom(call, answer), call.type.getNonReferenceType(),
                                 call.expression);
  return call.result(call.type->isPointerType() ? pointerFrom(call, answer) : answer);
}

}  // namespace crl::effects
