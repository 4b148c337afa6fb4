#include "engine/streams/containers.h"

#include <clang/AST/DeclTemplate.h>
#include <llvm/Support/SaveAndRestore.h>

#include "frontend/census/code.h"
#include "frontend/thread/operators.h"
#include "model/arithmetic.h"

namespace crl {
namespace {

using clang::QualType;
using Result = std::optional<Operand>;

/// Another allocator may give pinned or managed memory.
bool isPlainVector(QualType type) {
  const auto arguments = templateArguments(type);
  return recordName(type) == "vector" && libraryOf(*type->getAsRecordDecl()) == "std" &&
         arguments.size() == 2 && recordName(arguments[1].getAsType()) == "allocator" &&
         !arguments[0].getAsType()->isBooleanType();
}

Value valueOf(Term begin, Term end) {
  return {{0, kPointerSize, begin}, {kPointerSize, kPointerSize, end}};
}

Term newStorage(LibraryCall& call) { return call.thread.memory.allocateOnHeap(call.expression); }

/// Runs the one constructor of the user's class that takes `arguments`, and puts the object at
/// `address`. Where there is no such one, the object stays unknown.
void constructAt(LibraryCall& call, Term address, QualType type,
                 llvm::ArrayRef<Operand> arguments) {
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (!Types::hasLayout(record) || !isUsers(*record)) return;
  llvm::SmallVector<const clang::CXXConstructorDecl*, 1> fitting;
  llvm::copy_if(record->ctors(), std::back_inserter(fitting), [&](const auto* constructor) {
    return !constructor->isCopyOrMoveConstructor() && !constructor->isTrivial() &&
           arguments.size() >= constructor->getMinRequiredArguments() &&
           arguments.size() <= constructor->getNumParams();
  });
  if (fitting.size() != 1) return;
  // Each object's constructor is a call of its own.
  Run& run = call.thread.run;
  const llvm::SaveAndRestore<StepKey> context(
      run.context,
      llvm::hash_combine(run.context, llvm::DenseMapInfo<Term>::getHashValue(address)));
  const Operand object = call.invoke({.thread = call.thread,
                                      .expression = call.expression,
                                      .callee = fitting[0],
                                      .arguments = llvm::SmallVector<Operand, 4>(arguments),
                                      .type = type});
  call.thread.store(SymbolicThread::place(address, type, nullptr), object.value, call.expression);
}

void constructEach(LibraryCall& call, Term begin, Term count, QualType element) {
  // A longer vector holds data, and no streams.
  constexpr std::int64_t kMostObjects = 32;
  if (!count.is(Op::Constant) || count->value > kMostObjects) return;
  for (std::int64_t i = 0; i < count->value; ++i)
    constructAt(call, begin + i * call.thread.types.sizeOf(element), element, {});
}

bool isSmartPointer(QualType type) {
  return llvm::is_contained({"unique_ptr", "shared_ptr"}, recordName(type)) &&
         libraryOf(*type->getAsRecordDecl()) == "std";
}

/// A smart pointer is kept as its address.
Result useSmartPointer(LibraryCall& call) {
  SymbolicThread& thread = call.thread;
  const auto valueOf = [](Term address) { return scalarValue(address, kPointerSize); };
  const bool isGivenAddress = !call.arguments.empty() && call.arguments[0].type->isPointerType();
  if (llvm::isa<clang::CXXConstructorDecl>(call.callee))
    return isGivenAddress ? Result(call.result(valueOf(call.pointee(0).address))) : std::nullopt;
  const QualType held = templateArguments(call.self ? call.self->type : call.type)[0].getAsType();
  if (!call.self) {
    if (call.name != "make_unique" && call.name != "make_shared") return std::nullopt;
    const Term address = newStorage(call);
    constructAt(call, address, held, call.arguments);
    return call.result(valueOf(address));
  }
  Operand pointer = *call.self;
  pointer.type = thread.context.getPointerType(thread.context.getBaseElementType(held));
  if (!pointer.isPlace()) pointer.value = slice(pointer.value, 0, kPointerSize);
  Operand object = thread.pointee(pointer, call.expression);
  if (call.name == "get" || call.name == "operator->") return call.result(object.address);
  if (call.name == "operator*") return object;
  if (call.name == "operator[]")
    return SymbolicThread::place(object.address + call.term(0) * thread.types.sizeOf(object.type),
                                 object.type, call.expression);
  if (call.name != "reset" || !isGivenAddress || !pointer.isPlace()) return std::nullopt;
  call.assign(pointer, call.pointee(0).address);
  return call.nothing();
}

Result construct(LibraryCall& call) {
  SymbolicThread& thread = call.thread;
  const QualType element = templateArguments(call.type)[0].getAsType();
  const std::int64_t size = thread.types.sizeOf(element);
  const Term begin = newStorage(call);
  if (call.arguments.empty()) return call.result(valueOf(begin, begin));
  const QualType first = call.arguments[0].type;
  if (first->isIntegerType()) {
    if (recordName(call.arguments.back().type) == "allocator" && call.arguments.size() == 2)
      constructEach(call, begin, call.term(0), element);
    return call.result(valueOf(begin, begin + call.term(0) * size));
  }
  if (recordName(first) == "initializer_list") {
    const Value list = thread.load(call.arguments[0]).value;
    if (list.size() != 2 || !list[1].term.is(Op::Constant)) return std::nullopt;
    for (std::int64_t at = 0; at < list[1].term->value * size; at += size) {
      const Operand item = thread.load(SymbolicThread::place(list[0].term + at, element, nullptr));
      thread.store(SymbolicThread::place(begin + at, element, nullptr), item.value,
                   call.expression);
    }
    return call.result(valueOf(begin, begin + list[1].term * size));
  }
  return call.result(valueOf(begin, begin + thread.run.unknown(call.key(), "a size")));
}

Result useVector(LibraryCall& call) {
  SymbolicThread& thread = call.thread;
  const QualType element = templateArguments(call.self->type)[0].getAsType();
  const std::int64_t size = thread.types.sizeOf(element);
  const llvm::StringRef name = call.name;
  Value ends = thread.load(*call.self).value;
  if (ends.empty()) {
    // The default constructor has left it without a value.
    ends = valueOf(newStorage(call), newStorage(call));
    thread.store(*call.self, ends, call.expression);
  }
  if (ends.size() < 2 || !ends[0].term.has(kAddress)) return std::nullopt;
  const Term begin = ends[0].term;
  const Term end = ends[1].term;
  const auto at = [&](Term address) {
    return SymbolicThread::place(address, element, call.expression);
  };
  if (name == "data" || name == "begin" || name == "cbegin") return call.result(begin);
  if (name == "end" || name == "cend") return call.result(end);
  if (name == "size") return call.result(div(end - begin, size));
  if (name == "empty") return call.result(eq(end, begin));
  if (name == "operator[]" || name == "at") return at(begin + call.term(0) * size);
  if (name == "front") return at(begin);
  if (name == "back") return at(end - size);
  if (name == "reserve") return call.nothing();
  if (name == "pop_back") {
    thread.store(*call.self, valueOf(begin, end - size), call.expression);
    return call.nothing();
  }
  if (name == "resize") {
    if (call.arguments.size() == 1)
      constructEach(call, end, call.term(0) - div(end - begin, size), element);
    thread.store(*call.self, valueOf(begin, begin + call.term(0) * size), call.expression);
    return call.nothing();
  }
  if (name != "push_back" && name != "emplace_back") return std::nullopt;
  if (call.arguments.size() == 1 &&
      thread.context.hasSameUnqualifiedType(call.arguments[0].type, element)) {
    thread.store(at(end), thread.load(call.arguments[0]).value, call.expression);
  } else {
    thread.store(at(end), thread.unknown(call.expression, element, "an element").value,
                 call.expression);
    constructAt(call, end, element, call.arguments);
  }
  thread.store(*call.self, valueOf(begin, end + size), call.expression);
  return at(end);
}

Result useIterator(LibraryCall& call, Operand iterator) {
  SymbolicThread& thread = call.thread;
  iterator.type = templateArguments(iterator.type)[0].getAsType();
  if (!iterator.type->isPointerType()) return std::nullopt;
  const clang::OverloadedOperatorKind kind = call.callee->getOverloadedOperator();
  if (call.self && call.arguments.empty() && kind == clang::OO_Star)
    return thread.pointee(iterator, call.expression);
  if (call.self && call.arguments.empty() && kind == clang::OO_PlusPlus) {
    const Operand element = thread.pointee(iterator, nullptr);
    call.assign(iterator, element.address + thread.types.sizeOf(element.type));
    return call.self;
  }
  if (call.arguments.size() != 2 ||
      (kind != clang::OO_ExclaimEqual && kind != clang::OO_EqualEqual))
    return std::nullopt;
  const Term isSame = eq(call.term(0), call.term(1));
  return call.result(kind == clang::OO_EqualEqual ? isSame : !isSame);
}

}  // namespace

std::optional<Operand> callContainer(LibraryCall& call) {
  if (llvm::isa<clang::CXXDestructorDecl>(call.callee)) return std::nullopt;
  if (isSmartPointer(call.self ? call.self->type : call.type)) return useSmartPointer(call);
  if (llvm::isa<clang::CXXConstructorDecl>(call.callee))
    return isPlainVector(call.type) ? construct(call) : std::nullopt;
  if (call.self && isPlainVector(call.self->type)) return useVector(call);
  if (!call.self && call.arguments.empty()) return std::nullopt;
  const Operand& first = call.self ? *call.self : call.arguments[0];
  return recordName(first.type) == "__normal_iterator" ? useIterator(call, first) : std::nullopt;
}

}  // namespace crl
