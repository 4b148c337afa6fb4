#include "frontend/library/reach.h"

#include <clang/AST/DeclCXX.h>
#include <llvm/Support/SaveAndRestore.h>

#include "frontend/census/code.h"
#include "frontend/source/declarations.h"
#include "model/arithmetic.h"

namespace crl::effects {
namespace {

bool isUsersFunctor(clang::QualType type) {
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  return Types::hasLayout(record) && isUsers(*record) && !callOperatorsOf(*record).empty();
}

/// As `allocate(float*& p)` does. A forwarding reference only hands its argument on.
bool maySetPointer(clang::QualType parameter) {
  const auto* reference = parameter->getAs<clang::LValueReferenceType>();
  return reference != nullptr && reference->isSpelledAsLValue() &&
         reference->getPointeeType()->isPointerType() &&
         !reference->getPointeeType().isConstQualified();
}

/// Iterators, spans and tuples hold the user's pointers. Those inside collectives, pipelines and
/// other library objects lead to their own state.
bool holdsUsersPointers(const clang::CXXRecordDecl& record) {
  if (isUsers(record)) return true;
  const std::string qualified = record.getQualifiedNameAsString();
  const llvm::StringRef name = identifierOf(record);
  return llvm::is_contained({"thrust", "cub", "cuda", "std"},
                            llvm::StringRef(qualified).split("::").first) &&
         !name.starts_with("Block") && !name.starts_with("Warp") && name != "pipeline";
}

/// Adds the variables in shared or global memory that `code`, or a function that it calls, names.
void addNamed(SymbolicThread& thread, const clang::Stmt* code,
              llvm::SmallPtrSetImpl<const clang::Decl*>& seen,
              llvm::SmallVectorImpl<Reach>& reach) {
  if (code == nullptr) return;
  const clang::ValueDecl* named = nullptr;
  const auto* use = llvm::dyn_cast<clang::DeclRefExpr>(code);
  if (use != nullptr) named = use->getDecl();
  if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(code)) named = member->getMemberDecl();
  if (named != nullptr && isUsers(*named) && seen.insert(named).second) {
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(named);
    if (variable != nullptr && !variable->hasLocalStorage())
      reach.push_back({thread.global(*variable, use), false, false});
    if (named->getAsFunction() != nullptr) addNamed(thread, named->getBody(), seen, reach);
  }
  for (const clang::Stmt* child : code->children()) addNamed(thread, child, seen, reach);
}

/// The same for all methods of a functor.
void addNamed(SymbolicThread& thread, clang::QualType functor,
              llvm::SmallVectorImpl<Reach>& reach) {
  llvm::SmallPtrSet<const clang::Decl*, 8> seen;
  for (const clang::Decl* member : functor->getAsCXXRecordDecl()->decls()) {
    if (const clang::FunctionDecl* method = member->getAsFunction())
      addNamed(thread, method->getBody(), seen, reach);
  }
}

/// Adds what the members of a private object point to, as the captures of a lambda do.
void addHeld(SymbolicThread& thread, Operand object, int depth,
             llvm::SmallVectorImpl<Reach>& reach) {
  // Of nested members. It also ends a structure that points to its own kind.
  constexpr int kDeepest = 6;
  const clang::CXXRecordDecl* record = object.type->getAsCXXRecordDecl();
  if (depth > kDeepest || !Types::hasLayout(record) || !holdsUsersPointers(*record)) return;
  object.address = thread.addressOf(object);
  if (!thread.memory.isPrivate(object.address)) return;
  for (const clang::CXXBaseSpecifier& base : record->bases()) {
    const std::int64_t offset =
        thread.types.offsetOfBase(record, base.getType()->getAsCXXRecordDecl());
    addHeld(thread, SymbolicThread::place(object.address + offset, base.getType(), object.source),
            depth + 1, reach);
  }
  for (const clang::FieldDecl* field : record->fields()) {
    Operand member = thread.member(object, *field, object.source);
    if (field->getType()->isReferenceType())
      reach.push_back({member, !member.type.isConstQualified(), true});
    if (member.type->isPointerType() && !member.type->isFunctionPointerType()) {
      member = thread.pointee(member, object.source);
      reach.push_back({member, !member.type.isConstQualified(), false});
    }
    addHeld(thread, std::move(member), depth + 1, reach);
  }
}

/// False unless the functor has one call operator, which is no template.
bool runOnAnyData(LibraryCall& call, const Operand& functor, unsigned round) {
  SymbolicThread& thread = call.thread;
  const auto operators = callOperatorsOf(*functor.type->getAsCXXRecordDecl());
  const auto* method = operators.find_first<clang::CXXMethodDecl>();
  if (!call.invoke || method == nullptr || !operators.isSingleResult()) return false;
  const llvm::SaveAndRestore<StepKey> context(thread.run.context,
                                              llvm::hash_combine(call.key(), method, round));
  LibraryCall inner{.thread = thread,
                    .expression = call.expression,
                    .callee = method,
                    .self = functor,
                    .type = method->getReturnType()};
  for (const clang::ParmVarDecl* parameter : method->parameters()) {
    const clang::QualType type = parameter->getType().getNonReferenceType();
    const Term data = thread.run.groupValue(thread.run.keyOf(parameter), {}, kData | kWritten,
                                            thread.types.rangeOf(type));
    Operand argument = thread.scalar(data, type);
    if (parameter->getType()->isReferenceType()) {
      argument = SymbolicThread::place(thread.memory.allocate(parameter, thread.types.sizeOf(type)),
                                       type, call.expression);
      call.assign(argument, data);
    }
    inner.arguments.push_back(std::move(argument));
  }
  call.invoke(std::move(inner));
  return true;
}

}  // namespace

llvm::SmallVector<Reach, 4> reachOf(LibraryCall& call) {
  llvm::SmallVector<Reach, 4> reach;
  const auto* method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(call.callee);
  if (call.self && call.self->isPlace()) {
    reach.push_back({*call.self, method == nullptr || !method->isConst(), true});
  }
  for (auto [index, argument] : llvm::enumerate(call.arguments)) {
    const bool isDeclared = call.callee != nullptr && index < call.callee->getNumParams();
    const clang::QualType type =
        isDeclared ? call.callee->getParamDecl(index)->getType() : argument.type;
    if (argument.isPlace() && !argument.type->isArrayType() && !argument.type->isPointerType()) {
      const bool isWritable = isDeclared ? type->isLValueReferenceType() : !call.thread.run.onHost;
      reach.push_back(
          {argument, isWritable && !type.getNonReferenceType().isConstQualified(), true});
    } else if (argument.type->isPointerType() || argument.type->isArrayType()) {
      const Operand target = call.pointee(index);
      const clang::QualType pointee = type->isPointerType() ? type->getPointeeType() : target.type;
      if (!pointee->isFunctionType()) reach.push_back({target, !pointee.isConstQualified(), false});
      if (argument.isPlace() && maySetPointer(type)) reach.push_back({argument, true, true});
    }
  }
  if (call.thread.run.onHost) return reach;
  if (call.self) addHeld(call.thread, *call.self, 0, reach);
  for (const auto [index, argument] : llvm::enumerate(call.arguments)) {
    addHeld(call.thread, argument.type->isPointerType() ? call.pointee(index) : argument, 0, reach);
    if (call.callee == nullptr || !isUsersFunctor(argument.type)) continue;
    addNamed(call.thread, argument.type, reach);
    call.thread.run.noteGap("it passes a function to '" + call.name + "'");
    call.thread.threadIdx(0);  // That function may well tell the threads apart.
  }
  return reach;
}

void runFunctors(LibraryCall& call, llvm::ArrayRef<Operand> arguments, unsigned round) {
  SymbolicThread& thread = call.thread;
  llvm::SmallVector<Reach, 4> reach;
  for (const Operand& argument : arguments) {
    if (!isUsersFunctor(argument.type) || runOnAnyData(call, argument, round)) continue;
    addHeld(thread, argument, 0, reach);
    addNamed(thread, argument.type, reach);
  }
  for (const auto [index, target] : llvm::enumerate(reach)) {
    AccessRequest request = thread.request(target.place, call.expression);
    request.key = llvm::hash_combine(call.key(), round, index);
    request.writes = target.isWritable;
    thread.memory.touch(request, "the function that is passed to '" + call.name + "'");
  }
}

}  // namespace crl::effects
