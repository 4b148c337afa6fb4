#pragma once

#include <llvm/IR/Module.h>

#include <set>

#include "executor/code/program.h"
#include "executor/emit/callees.h"
#include "executor/emit/source_map.h"
#include "model/gpu.h"

namespace crl::executor {

/// One instance of a kernel, compiled for the executor.
class DeviceCode {
 public:
  /// The statements at `marked` get a site even if they turn out to touch only registers. Null if
  /// Clang cannot emit the kernel. Either way, `emitted` gains the kernel and what it calls.
  static std::unique_ptr<DeviceCode> emit(const clang::FunctionDecl& kernel, const Census& census,
                                          clang::Sema& sema, const std::set<Location>& marked,
                                          Functions& emitted);

  explicit DeviceCode(const clang::ASTContext& context) : sources(context) {}

  /// Null for a site with no place in the user's code.
  const llvm::DILocation* placeOf(std::uint32_t site) const;

  Program program;
  SourceMap sources;
  llvm::DenseMap<const llvm::GlobalVariable*, const clang::VarDecl*> variables;
  std::optional<Dim3> cluster;  ///< From `__cluster_dims__`.
  std::int64_t emittedInstructions = 0;

 private:
  void mark(llvm::Function& function, const std::set<Location>& marked);
  using Symbols = llvm::DenseMap<const clang::FunctionDecl*, std::string>;
  void resolveIndirectCalls(llvm::Function& function, const Callees& callees,
                            const Symbols& symbols);

  llvm::LLVMContext context_;
  std::unique_ptr<llvm::Module> module_;
};

}  // namespace crl::executor
