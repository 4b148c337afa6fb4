#include "frontend/library/reach.h"

#include <clang/AST/DeclCXX.h>
#include <clang/Basic/SourceManager.h>

#include "model/arithmetic.h"

namespace crl::effects {
namespace {

bool isUsers(const clang::Decl& declaration) {
  return !declaration.getASTContext().getSourceManager().isInSystemHeader(
      declaration.getLocation());
}

bool isUsersFunctor(clang::QualType type) {
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  return Types::hasLayout(record) && isUsers(*record) &&
         !record
              ->lookup(record->getASTContext().DeclarationNames.getCXXOperatorName(clang::OO_Call))
              .empty();
}

/// The pointers inside most library objects lead to their own state. Thrust's lead to the user's.
bool holdsUsersPointers(const clang::CXXRecordDecl& record) {
  return isUsers(record) ||
         llvm::StringRef(record.getQualifiedNameAsString()).starts_with("thrust::");
}

/// Adds what the members of a private object point to, as the captures of a lambda do.
void addHeld(Machine& machine, Operand object, int depth, llvm::SmallVectorImpl<Reach>& reach) {
  constexpr int kDeepest = 6;
  const clang::CXXRecordDecl* record = object.type->getAsCXXRecordDecl();
  if (depth > kDeepest || !Types::hasLayout(record) || !holdsUsersPointers(*record)) return;
  object.address = machine.addressOf(object);
  if (!machine.memory.isPrivate(object.address)) return;
  for (const clang::CXXBaseSpecifier& base : record->bases()) {
    const std::int64_t offset =
        machine.types.offsetOfBase(record, base.getType()->getAsCXXRecordDecl());
    addHeld(machine, Machine::place(object.address + offset, base.getType(), object.source),
            depth + 1, reach);
  }
  for (const clang::FieldDecl* field : record->fields()) {
    Operand member = machine.member(object, *field, object.source);
    if (field->getType()->isReferenceType())
      reach.push_back({member, !member.type.isConstQualified(), true});
    if (member.type->isPointerType() && !member.type->isFunctionPointerType()) {
      member = machine.pointee(member, object.source);
      reach.push_back({member, !member.type.isConstQualified(), false});
    }
    addHeld(machine, std::move(member), depth + 1, reach);
  }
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
      const bool isWritable = isDeclared ? type->isLValueReferenceType() : !call.machine.run.onHost;
      reach.push_back(
          {argument, isWritable && !type.getNonReferenceType().isConstQualified(), true});
    } else if (argument.type->isPointerType() || argument.type->isArrayType()) {
      const Operand target = call.pointee(index);
      const clang::QualType pointee = type->isPointerType() ? type->getPointeeType() : target.type;
      if (!pointee->isFunctionType()) reach.push_back({target, !pointee.isConstQualified(), false});
    }
  }
  if (call.machine.run.onHost) return reach;
  if (call.self) addHeld(call.machine, *call.self, 0, reach);
  for (const auto [index, argument] : llvm::enumerate(call.arguments)) {
    addHeld(call.machine, argument.type->isPointerType() ? call.pointee(index) : argument, 0,
            reach);
    if (call.callee == nullptr || !isUsersFunctor(argument.type)) continue;
    call.machine.run.noteGap("it passes a function to '" + call.name + "'");
    call.machine.threadIdx(0);  // That function may well tell the threads apart.
  }
  return reach;
}

}  // namespace crl::effects
