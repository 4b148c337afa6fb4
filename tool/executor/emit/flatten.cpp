#include "executor/emit/flatten.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Scalar/InstSimplifyPass.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LCSSA.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>

#include "executor/code/translate.h"
#include "executor/gpu/limits.h"

namespace crl::executor {
namespace {

bool onlyFails(const llvm::BasicBlock& block) {
  const auto leaves = [](const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    return call != nullptr &&
           (call->isInlineAsm() || call->getCalledOperand()->getName().ends_with(".exit"));
  };
  return llvm::isa<llvm::UnreachableInst>(block.getTerminator()) && llvm::none_of(block, leaves);
}

/// As a branch, an assertion would make all that follows it depend on its condition.
void straightenAssertions(llvm::Function& function) {
  for (llvm::BasicBlock& block : function) {
    auto* branch = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator());
    if (branch == nullptr || !branch->isConditional()) continue;
    const bool failsIfTrue = onlyFails(*branch->getSuccessor(0));
    if (failsIfTrue == onlyFails(*branch->getSuccessor(1))) continue;
    llvm::IRBuilder<> builder(branch);
    llvm::Value* condition = branch->getCondition();
    builder.CreateCall(function.getParent()->getOrInsertFunction(kTrapMark, builder.getVoidTy(),
                                                                 builder.getInt1Ty()),
                       failsIfTrue ? condition : builder.CreateNot(condition));
    branch->setCondition(builder.getInt1(!failsIfTrue));
  }
}

/// The executor computes no matrix product, so it need not load the factors.
void dropFactors(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    const auto* ptx =
        call != nullptr ? llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand()) : nullptr;
    if (ptx == nullptr || !ptx->getAsmString().contains("wgmma.mma_async")) continue;
    for (llvm::Use& argument : call->args()) {
      if (argument->getType()->isFloatTy()) argument = llvm::PoisonValue::get(argument->getType());
    }
  }
}

/// Less than SimplifyCFG, which would run both sides of a branch and merge their stores.
void foldBranches(llvm::Function& function) {
  llvm::removeUnreachableBlocks(function);
  for (llvm::BasicBlock& block : llvm::make_early_inc_range(function))
    llvm::MergeBlockIntoPredecessor(&block);
}

class Flattener {
 public:
  Flattener() { llvm::PassBuilder().registerFunctionAnalyses(analyses_); }

  /// Its callees come first, so that each is simplified once.
  void simplify(llvm::Function& function) {
    if (function.isDeclaration() || !started_.insert(&function).second) return;
    // Whatever Clang has derived from undefined behaviour, the executor should meet.
    function.setAttributes(function.getAttributes().removeFnAttributes(function.getContext()));
    std::size_t size = function.getInstructionCount();
    foldBranches(function);
    llvm::SmallVector<llvm::CallBase*> calls;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
          call != nullptr && call->getCalledFunction() != nullptr)
        calls.push_back(call);
    }
    for (llvm::CallBase* call : calls) {
      llvm::Function& callee = *call->getCalledFunction();
      simplify(callee);
      const auto done = sizes_.find(&callee);
      if (done == sizes_.end() || callee.isVarArg() ||
          size + done->second > limits::kInstructionsPerFunction ||
          inlined_ > limits::kInlinedInstructions)
        continue;
      inlined_ += done->second;
      llvm::InlineFunctionInfo changes;
      if (llvm::InlineFunction(*call, changes, false, nullptr, /*InsertLifetime=*/false)
              .isSuccess())
        size += done->second;
    }
    foldBranches(function);
    dropFactors(function);
    run(llvm::SROAPass(llvm::SROAOptions::PreserveCFG), function);
    run(llvm::InstSimplifyPass(), function);
    if (function.size() > 1) {
      foldBranches(function);
      straightenAssertions(function);
      foldBranches(function);
    }
    sizes_[&function] = function.getInstructionCount();
  }

  /// Each loop gets one way in and one way back, and what leaves it passes a phi.
  void finish(llvm::Function& function) {
    run(llvm::SROAPass(llvm::SROAOptions::PreserveCFG), function);
    run(llvm::InstSimplifyPass(), function);
    foldBranches(function);
    run(llvm::LoopSimplifyPass(), function);
    run(llvm::LCSSAPass(), function);
  }

 private:
  template <typename Pass>
  void run(Pass pass, llvm::Function& function) {
    pass.run(function, analyses_);
    analyses_.clear();
  }

  llvm::FunctionAnalysisManager analyses_;
  std::size_t inlined_ = 0;
  llvm::DenseSet<const llvm::Function*> started_;
  llvm::DenseMap<const llvm::Function*, std::size_t> sizes_;  ///< Of those that are done.
};

void removeUnusedFunctions(llvm::Function& kernel) {
  for (bool hasRemoved = true; std::exchange(hasRemoved, false);) {
    for (llvm::Function& function : llvm::make_early_inc_range(*kernel.getParent())) {
      function.removeDeadConstantUsers();
      if (&function == &kernel || !function.use_empty()) continue;
      function.eraseFromParent();
      hasRemoved = true;
    }
  }
}

}  // namespace

void flatten(llvm::Function& kernel) {
  llvm::Module& module = *kernel.getParent();
  for (const char* list :
       {"llvm.used", "llvm.compiler.used", "llvm.global.annotations", "llvm.global_ctors"}) {
    if (llvm::GlobalVariable* global = module.getNamedGlobal(list)) global->eraseFromParent();
  }
  Flattener flattener;
  flattener.simplify(kernel);
  removeUnusedFunctions(kernel);
  for (llvm::Function& function : module) flattener.simplify(function);
  for (llvm::Function& function : module) {
    if (!function.isDeclaration()) flattener.finish(function);
  }
  for (llvm::GlobalVariable& global : module.globals()) global.removeDeadConstantUsers();
}

}  // namespace crl::executor
