#include "frontend/interpreter/unused_members.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <llvm/ADT/BitVector.h>

#include <numeric>

#include "model/arithmetic.h"

namespace crl {
namespace {

/// The member of `variable` that `code` names, or null.
const clang::FieldDecl* memberOf(const clang::VarDecl& variable, const clang::Stmt* code) {
  const auto* member = llvm::dyn_cast<clang::MemberExpr>(code);
  const auto* base = member ? llvm::dyn_cast<clang::DeclRefExpr>(member->getBase()) : nullptr;
  if (base == nullptr || base->getDecl() != &variable) return nullptr;
  const auto* field = llvm::dyn_cast<clang::FieldDecl>(member->getMemberDecl());
  return field != nullptr && !field->isBitField() ? field : nullptr;
}

/// Sets the bytes of `variable` that `code` may use. The address of a member leads to all of them.
void markUses(const clang::VarDecl& variable, const clang::Stmt* code, bool isAddressed,
              llvm::BitVector& used) {
  if (code == nullptr) return;
  if (const clang::FieldDecl* field = isAddressed ? nullptr : memberOf(variable, code)) {
    const clang::ASTContext& context = variable.getASTContext();
    const auto begin = context.toCharUnitsFromBits(context.getFieldOffset(field));
    used.set(begin.getQuantity(),
             (begin + context.getTypeSizeInChars(field->getType())).getQuantity());
    return;
  }
  if (const auto* use = llvm::dyn_cast<clang::DeclRefExpr>(code);
      use && use->getDecl() == &variable)
    used.set();
  const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(code);
  const auto* cast = llvm::dyn_cast<clang::ExplicitCastExpr>(code);
  isAddressed |= (unary != nullptr && unary->getOpcode() == clang::UO_AddrOf) ||
                 (cast != nullptr && !cast->getTypeAsWritten()->isArithmeticType());
  for (const clang::Stmt* part : code->children()) markUses(variable, part, isAddressed, used);
}

}  // namespace

void splitOffUnusedMembers(const clang::VarDecl& variable, const Value& value, KernelModel& model) {
  const auto* function = llvm::dyn_cast<clang::FunctionDecl>(variable.getDeclContext());
  const clang::RecordDecl* record = variable.getType()->getAsRecordDecl();
  if (record == nullptr || record->isInvalidDecl() || function == nullptr ||
      function->isDependentContext() || llvm::isa<clang::DecompositionDecl>(variable) ||
      value.size() != 1 || value[0].term != model.accesses.back().result ||
      !value[0].term.is(Role::Memory)) {
    return;
  }
  const Access whole = model.accesses.back();
  const clang::ASTContext& context = variable.getASTContext();
  if (whole.width != context.getTypeSizeInChars(variable.getType()).getQuantity()) return;
  llvm::BitVector used(whole.width);
  markUses(variable, function->getBody(), false, used);
  if (used.all() || used.none()) return;
  model.accesses.pop_back();
  // A part that is used comes first, in the place of the whole, whose uses are being followed.
  for (const bool isUsed : {true, false}) {
    for (int begin = used.find_first_in(0, used.size(), isUsed); begin >= 0;) {
      const int next = used.find_first_in(begin, used.size(), !isUsed);
      const int end = next < 0 ? static_cast<int>(used.size()) : next;
      const bool isFirst = isUsed && begin == used.find_first();
      Access& part = model.accesses.emplace_back(whole);
      part.offset = whole.offset + begin;
      part.width = end - begin;
      part.alignment = std::gcd(whole.alignment, std::int64_t{begin});
      if (!isFirst) part.isUsed = isUsed ? Term() : model.pool->boolean(false);
      begin = used.find_first_in(end, used.size(), isUsed);
    }
  }
}

}  // namespace crl
