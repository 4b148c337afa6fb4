#include "frontend/interpreter/interpreter.h"
#include "frontend/library/library_table.h"
#include "model/arithmetic.h"

namespace crl {
namespace {

/// Null unless destroying an object of this type may run the user's code.
const clang::CXXRecordDecl* recordToDestroy(clang::QualType type) {
  if (type->isDependentType() || type.isDestructedType() != clang::QualType::DK_cxx_destructor)
    return nullptr;
  const clang::CXXRecordDecl* record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  const clang::CXXDestructorDecl* destructor =
      Types::hasLayout(record) ? record->getDestructor() : nullptr;
  // The host's containers and smart pointers destroy what they hold.
  const bool isOwner =
      llvm::is_contained({"unique_ptr", "shared_ptr", "vector"}, recordName(type)) &&
      record != nullptr && libraryOf(*record) == "std";
  return destructor != nullptr && (isOwner || !isLibraryFunction(*destructor)) ? record : nullptr;
}

}  // namespace

void Interpreter::destroyLater(const Operand& object, Cleanups& cleanups) {
  if ((run_.onHost && !followsOneThread()) || object.source == nullptr ||
      recordToDestroy(object.type) == nullptr)
    return;
  cleanups.push_back(
      {SymbolicThread::place(thread_.addressOf(object), object.type, object.source), run_.path});
}

void Interpreter::destroy(const Operand& object) {
  const clang::CXXRecordDecl* record = recordToDestroy(object.type);
  if (record == nullptr) return;
  const auto partAt = [&](Term offset, clang::QualType type) {
    return SymbolicThread::place(object.address + offset, type, object.source);
  };
  if (const auto* array = thread_.context.getAsConstantArrayType(object.type)) {
    const clang::QualType element = array->getElementType();
    return thread_.forEach(array, thread_.pool.constant(array->getSExtSize()), [&](Term index) {
      destroy(partAt(index * thread_.types.sizeOf(element), element));
    });
  }
  const bool isOwner = isLibraryFunction(*record->getDestructor());
  if (isOwner || record->getDestructor()->isUserProvided()) {
    callFunction({.thread = thread_,
                  .expression = object.source,
                  .callee = record->getDestructor(),
                  .self = object,
                  .type = thread_.context.VoidTy});
  }
  if (isOwner || record->isUnion()) return;
  const auto fields = llvm::to_vector(record->fields());
  for (const clang::FieldDecl* field : llvm::reverse(fields)) {
    if (!field->getType()->isReferenceType())
      destroy(thread_.member(object, *field, object.source));
  }
  for (const clang::CXXBaseSpecifier& base : llvm::reverse(record->bases())) {
    const std::int64_t offset =
        thread_.types.offsetOfBase(record, base.getType()->getAsCXXRecordDecl());
    destroy(partAt(thread_.pool.constant(offset), base.getType()));
  }
}

void Interpreter::runCleanups(const Cleanups& cleanups, std::size_t first) {
  for (std::size_t i = cleanups.size(); i-- > first && !run_.isDead();) {
    // The object is copied, since its destructor's own locals make the list grow.
    run_.branch(
        beyond(cleanups[i].path, run_.path),
        [this, object = cleanups[i].object] { destroy(object); }, [] {});
  }
}

void Interpreter::endLives(Cleanups& cleanups, std::size_t first) {
  runCleanups(cleanups, first);
  cleanups.truncate(first);
}

Operand Interpreter::VisitExprWithCleanups(const clang::ExprWithCleanups* whole) {
  const std::size_t first = frame_->temporaries.size();
  Operand result = evaluate(whole->getSubExpr());
  endLives(frame_->temporaries, first);
  return result;
}

void Interpreter::discard(const clang::Expr* expression) {
  const auto* whole = llvm::dyn_cast<clang::ExprWithCleanups>(expression);
  const std::size_t first = frame_->temporaries.size();
  const Operand result = evaluate(whole != nullptr ? whole->getSubExpr() : expression);
  if (expression->isPRValue()) destroyLater(result, frame_->temporaries);
  endLives(frame_->temporaries, first);
}

}  // namespace crl
