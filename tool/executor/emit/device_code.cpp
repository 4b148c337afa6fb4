#include "executor/emit/device_code.h"

#include <clang/AST/Attr.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/Basic/CodeGenOptions.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/CrashRecoveryContext.h>

#include "executor/code/translate.h"
#include "executor/emit/flatten.h"

namespace crl::executor {
namespace {

using clang::FunctionDecl;

clang::CodeGenOptions codeGenOptions() {
  clang::CodeGenOptions options;
  options.setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
  options.DebugColumnInfo = true;
  options.DisableO0ImplyOptNone = true;
  options.DiscardValueNames = true;
  options.DebugCompilationDir = "/";
  options.setFiniteLoops(clang::CodeGenOptions::FiniteLoopsKind::Never);
  return options;
}

void handOver(const Callees& callees, clang::CodeGenerator& generator) {
  const auto add = [&](const clang::Decl* declaration) {
    generator.HandleTopLevelDecl(clang::DeclGroupRef(const_cast<clang::Decl*>(declaration)));
  };
  llvm::for_each(callees.variables, add);
  llvm::for_each(callees.sound, add);
}

std::optional<Dim3> clusterOf(const FunctionDecl& kernel) {
  const auto* stated = kernel.getMostRecentDecl()->getAttr<clang::CUDAClusterDimsAttr>();
  if (stated == nullptr) return std::nullopt;
  const auto valueOf = [&](const clang::Expr* extent) {
    const auto value =
        extent != nullptr ? extent->getIntegerConstantExpr(kernel.getASTContext()) : std::nullopt;
    return std::max<std::int64_t>(value ? value->getExtValue() : 1, 1);
  };
  return Dim3{valueOf(stated->getX()), valueOf(stated->getY()), valueOf(stated->getZ())};
}

}  // namespace

void DeviceCode::mark(llvm::Function& function, const std::set<Location>& marked) {
  const llvm::DILocation* last = nullptr;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    const llvm::DILocation* place = instruction.getDebugLoc().get();
    const bool leaves = instruction.isTerminator() && function.getReturnType()->isVoidTy();
    if (place == nullptr || (!leaves && (!instruction.mayWriteToMemory() || place == last)))
      continue;
    const auto isWanted = [&](const SourceMap::Statement& statement) {
      return leaves ? llvm::isa<clang::ReturnStmt>(statement.node)
                    : marked.contains(statement.location);
    };
    if (llvm::none_of(sources.statementsAt(*place), isWanted)) continue;
    last = place;
    llvm::IRBuilder<> builder(&instruction);
    builder.CreateCall(
        module_->getOrInsertFunction(leaves ? kReturnMark : kReachMark, builder.getVoidTy()));
  }
}

void DeviceCode::resolveIndirectCalls(llvm::Function& function, const Callees& callees,
                                      const Symbols& symbols) {
  for (llvm::Instruction* instruction :
       llvm::to_vector(llvm::make_pointer_range(llvm::instructions(function)))) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(instruction);
    if (call == nullptr || !call->isIndirectCall() || !call->getDebugLoc()) continue;
    // The calls of one macro all have the same place.
    const auto written = llvm::filter_to_vector(
        sources.statementsAt(*call->getDebugLoc()),
        [&](const SourceMap::Statement& there) { return callees.indirect.contains(there.node); });
    if (written.size() != 1) continue;
    const auto targets = llvm::map_to_vector(
        callees.indirect.lookup(written[0].node),
        [&](const FunctionDecl* target) { return module_->getFunction(symbols.lookup(target)); });
    chooseAmong(targets, *call, llvm::isa<clang::CXXMemberCallExpr>(written[0].node));
  }
}

std::unique_ptr<DeviceCode> DeviceCode::emit(const FunctionDecl& kernel, const Census& census,
                                             clang::Sema& sema, const std::set<Location>& marked,
                                             Functions& emitted) {
  const Callees callees = calleesOf(kernel, census, sema);
  emitted.set_union(callees.sound);
  emitted.set_union(callees.withErrors);
  if (!callees.sound.contains(kernel.getDefinition())) return nullptr;
  std::vector<clang::Stmt*> bodies;
  for (const FunctionDecl* function : callees.withErrors) {
    bodies.push_back(function->getBody());
    const_cast<FunctionDecl*>(function)->setBody(nullptr);
  }
  const llvm::scope_exit restore([&] {
    for (const auto [function, body] : llvm::zip(callees.withErrors, bodies))
      const_cast<FunctionDecl*>(function)->setBody(body);
  });

  // The unit's own errors would stop code generation, and its complaints here are of no use.
  clang::DiagnosticOptions diagnosticOptions;
  clang::DiagnosticsEngine diagnostics(clang::DiagnosticIDs::create(), diagnosticOptions,
                                       new clang::IgnoringDiagConsumer);
  diagnostics.setSourceManager(&sema.getSourceManager());
  diagnostics.setSuppressAllDiagnostics(true);
  const Silence silence(sema.getDiagnostics());
  const clang::Preprocessor& preprocessor = sema.getPreprocessor();
  const clang::CodeGenOptions options = codeGenOptions();
  auto code = std::make_unique<DeviceCode>(sema.Context);
  std::unique_ptr<clang::CodeGenerator> generator = clang::CreateLLVMCodeGen(
      diagnostics, "kernel", preprocessor.getFileManager().getVirtualFileSystemPtr(),
      preprocessor.getHeaderSearchInfo().getHeaderSearchOpts(), preprocessor.getPreprocessorOpts(),
      options, code->context_);
  std::string name;
  Symbols symbols;
  // Clang trusts its AST, and one that was parsed with errors can break that trust anywhere.
  llvm::CrashRecoveryContext::Enable();
  const bool hasSurvived = llvm::CrashRecoveryContext().RunSafely([&] {
    generator->Initialize(sema.Context);
    handOver(callees, *generator);
    name =
        generator
            ->GetAddrOfGlobal({kernel.getDefinition(), clang::KernelReferenceKind::Kernel}, false)
            ->getName();
    for (const Targets& targets : llvm::make_second_range(callees.indirect)) {
      for (const FunctionDecl* target : targets)
        symbols[target] = generator->GetAddrOfGlobal(target, false)->getName();
    }
    generator->HandleTranslationUnit(sema.Context);
  });
  llvm::CrashRecoveryContext::Disable();
  if (!hasSurvived) {
    llvm::BuryPointer(std::move(generator));
    llvm::BuryPointer(std::move(code));
    return nullptr;
  }
  code->module_ = generator->ReleaseModule();
  llvm::Function* entry = code->module_ ? code->module_->getFunction(name) : nullptr;
  if (entry == nullptr || entry->isDeclaration()) return nullptr;

  for (const llvm::GlobalVariable& global : code->module_->globals())
    code->variables[&global] =
        llvm::dyn_cast_or_null<clang::VarDecl>(generator->GetDeclForMangledName(global.getName()));
  for (llvm::Function* function : llvm::to_vector(llvm::make_pointer_range(*code->module_))) {
    const auto* written =
        llvm::dyn_cast_or_null<FunctionDecl>(generator->GetDeclForMangledName(function->getName()));
    code->emittedInstructions += function->getInstructionCount();
    if (function->getSubprogram() == nullptr) continue;
    // What has no place of its own gets that of its call when it is inlined.
    if (written == nullptr || written->isDefaulted() || !isUsers(*written)) {
      llvm::stripDebugInfo(*function);
      continue;
    }
    code->sources.addFunction(function->getSubprogram(), *written);
    code->mark(*function, marked);
    if (!symbols.empty()) code->resolveIndirectCalls(*function, callees, symbols);
  }
  code->cluster = clusterOf(kernel);
  flatten(*entry);
  code->program = translate(*entry);
  return code;
}

const llvm::DILocation* DeviceCode::placeOf(std::uint32_t site) const {
  return program.sites[site].origin->getDebugLoc().get();
}

}  // namespace crl::executor
