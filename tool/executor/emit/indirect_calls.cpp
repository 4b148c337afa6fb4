#include "executor/emit/indirect_calls.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/RecordLayout.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/CallPromotionUtils.h>

#include "executor/code/address.h"
#include "executor/code/translate.h"

namespace crl::executor {
namespace {

using clang::CXXRecordDecl;

/// Each is compiled, and inlined at the call.
constexpr std::size_t kMostTargets = 16;
/// Of the number that chooses, in an invented table of virtual methods: past any of its entries.
constexpr std::int64_t kOffsetOfChoice = 1 << 16;

/// Whether a pointer to `derived` is one to `base` as it is.
bool startsWith(const CXXRecordDecl* derived, const CXXRecordDecl& base) {
  while (derived != nullptr && !clang::declaresSameEntity(derived, &base)) {
    const clang::ASTRecordLayout& layout = base.getASTContext().getASTRecordLayout(derived);
    derived = layout.isPrimaryBaseVirtual() ? nullptr : layout.getPrimaryBase();
  }
  return derived != nullptr;
}

Targets overridersFor(const clang::CXXMemberCallExpr& call, const Census& census) {
  const clang::CXXMethodDecl& method = *call.getMethodDecl();
  const CXXRecordDecl* known = call.getImplicitObjectArgument()->getBestDynamicClassType();
  Targets targets;
  for (const CXXRecordDecl* record : census.concreteClasses()) {
    if (known == nullptr || (record != known && !record->isDerivedFrom(known))) continue;
    const clang::CXXMethodDecl* overrider = method.getCorrespondingMethodInClass(record);
    if (overrider == nullptr || !startsWith(record, *method.getParent()) ||
        !startsWith(record, *overrider->getParent()))
      return {};
    targets.push_back(overrider);
  }
  return targets;
}

}  // namespace

Targets targetsOf(const clang::CallExpr& call, const clang::FunctionDecl& caller,
                  const Census& census) {
  Targets targets;
  if (const auto* member = llvm::dyn_cast<clang::CXXMemberCallExpr>(&call)) {
    const clang::CXXMethodDecl* method = member->getMethodDecl();
    if (method != nullptr && method->isVirtual() && !llvm::isa<clang::CXXDestructorDecl>(method))
      targets = overridersFor(*member, census);
  } else if (call.getDirectCallee() == nullptr &&
             call.getCallee()->getType()->isFunctionPointerType()) {
    llvm::append_range(targets, census.pointedTo(call.getCallee()->getType()));
  }
  // A list whose entries are lists again would never end.
  llvm::erase_if(targets, [&](const clang::FunctionDecl* target) {
    return !target->hasAttr<clang::CUDADeviceAttr>() || clang::declaresSameEntity(target, &caller);
  });
  const auto isInSight = [](const clang::FunctionDecl* target) { return hasUsersBody(*target); };
  return targets.size() <= kMostTargets && llvm::all_of(targets, isInSight) ? targets : Targets();
}

void chooseAmong(llvm::ArrayRef<llvm::Function*> targets, llvm::CallBase& call, bool isVirtual) {
  llvm::Value* pointer = call.getCalledOperand();
  auto* entry = llvm::dyn_cast<llvm::LoadInst>(pointer);
  const auto fits = [&](const llvm::Function* target) {
    return target != nullptr && target->getFunctionType() == call.getFunctionType();
  };
  if ((isVirtual && entry == nullptr) || !llvm::all_of(targets, fits)) return;

  llvm::IRBuilder<> builder(&call);
  llvm::BasicBlock* start = call.getParent();
  llvm::Value* region =
      builder.CreateLShr(builder.CreatePtrToInt(pointer, builder.getInt64Ty()), kRegionShift);
  llvm::Instruction* end = llvm::SplitBlockAndInsertIfThen(
      builder.CreateICmpUGE(region, builder.getInt64(kFirstBuffer)), &call, /*Unreachable=*/false);

  builder.SetInsertPoint(end);
  llvm::Value* chosen = targets.front();
  if (targets.size() > 1 || !isVirtual) {
    llvm::Value* table =
        isVirtual ? llvm::getUnderlyingObject(entry->getPointerOperand()) : pointer;
    llvm::Value* number = builder.CreateLoad(
        builder.getInt32Ty(), builder.CreatePtrAdd(table, builder.getInt64(kOffsetOfChoice)));
    number = builder.CreateAdd(
        builder.CreateURem(number, builder.getInt32(targets.size())),
        builder.CreateCall(call.getModule()->getOrInsertFunction(kVagueMark, number->getType())));
    chosen = llvm::ConstantPointerNull::get(builder.getPtrTy());
    for (const auto [index, target] : llvm::enumerate(targets))
      chosen = builder.CreateSelect(builder.CreateICmpEQ(number, builder.getInt32(index)), target,
                                    chosen);
  }

  builder.SetInsertPoint(&call);
  llvm::PHINode* callee = builder.CreatePHI(pointer->getType(), 2);
  callee->addIncoming(pointer, start);
  callee->addIncoming(chosen, end->getParent());
  call.setCalledOperand(callee);
  // A direct call is inlined, and then its stores know the way that leads to them.
  for (llvm::Function* target : llvm::SmallSetVector<llvm::Function*, 4>(llvm::from_range, targets))
    llvm::promoteCallWithIfThenElse(call, target);
}

}  // namespace crl::executor
