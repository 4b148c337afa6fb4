#include "engine/summaries.h"

#include <clang/AST/Attr.h>

#include <llvm/ADT/StringSet.h>

#include "engine/streams/stream_code.h"
#include "frontend/lowering/host_launches.h"
#include "frontend/source/signature.h"
#include "model/assumption.h"

namespace crl {
namespace {

using clang::FunctionDecl;
using clang::QualType;

Export exportOf(const FunctionDecl& function) {
  return {function.getNameAsString(), signatureOf(function)};
}

std::vector<Export> streamImportsOf(const Census& census) {
  std::vector<Export> imports;
  for (const FunctionDecl* function : StreamCode(census).foreignLaunchers())
    imports.push_back(exportOf(*function));
  return imports;
}

/// What a function's parameters can carry from a caller.
struct Capacity {
  int pointers = 0;
  bool hasNumbers = false;

  void add(QualType type, bool isMember) {
    const QualType target = type->isReferenceType() ? type->getPointeeType() : type;
    const QualType object =
        target->isPointerType() && !isMember ? target->getPointeeType() : target;
    pointers += target->isPointerType() ? 1 : 0;
    hasNumbers |= target->isIntegralOrEnumerationType();
    const clang::CXXRecordDecl* record = object->getAsCXXRecordDecl();
    // Other classes keep their state in ways that a caller's run does not show.
    if (!Types::hasLayout(record) || !record->isTriviallyCopyable() ||
        (isMember && type->isReferenceType()))
      return;
    for (const clang::FieldDecl* field : record->fields()) add(field->getType(), true);
  }
};

/// Whether the kernel is not simply safe for all numbers.
bool restsOnNumbers(const KernelReport& report) {
  const auto isAboutNumbers = [](const std::string& name) {
    return llvm::is_contained({nameOf(Assumption::BlockSize), nameOf(Assumption::UnusedDimension),
                               nameOf(Assumption::Layout)},
                              name);
  };
  return !report.findings.empty() || llvm::any_of(report.assumptions, isAboutNumbers);
}

}  // namespace

UnitSummary summariseExports(const Census& census, llvm::ArrayRef<KernelReport> reports) {
  llvm::StringSet<> unsettled;
  for (const KernelReport& report : reports) {
    if (restsOnNumbers(report)) unsettled.insert(report.name);
  }
  llvm::MapVector<const FunctionDecl*, std::set<std::string>> launchers;  // With their kernels.
  const auto add = [&](const FunctionDecl* function, const std::string& kernel,
                       const auto& self) -> void {
    if (!launchers[function].insert(kernel).second) return;
    for (const FunctionDecl* user : census.usersOf(*function)) self(user, kernel, self);
  };
  for (const Kernel& kernel : census.kernels()) {
    for (const FunctionDecl* instance : kernel.instances)
      add(instance, kernelName(*kernel.written), add);
  }
  for (const auto [function, handedTo, isHandedOnDevice] : census.functors()) {
    if (const FunctionDecl* holder = census.algorithmCalls().lookup(handedTo))
      add(holder, kernelName(*function), add);
  }

  UnitSummary summary;
  for (const auto& [function, kernels] : launchers) {
    if (!isExported(*function) || function->isMain()) continue;
    Capacity capacity;
    for (const clang::ParmVarDecl* parameter : function->parameters())
      capacity.add(parameter->getType(), false);
    const bool isKernel = function->hasAttr<clang::CUDAGlobalAttr>();
    Export& offer = summary.exports.emplace_back(exportOf(*function));
    const bool needsNumbers =
        llvm::any_of(kernels, [&](const std::string& name) { return unsettled.contains(name); });
    offer.kernels = kernels;
    offer.needsAliases = isKernel || capacity.pointers > 1 || takesStream(*function);
    // A method's sizes are tied to its object, whose state its callers do not pass on.
    offer.needsNumbers =
        isKernel || (needsNumbers && capacity.hasNumbers && !function->isCXXInstanceMember());
  }
  summary.streamImports = streamImportsOf(census);
  for (const FunctionDecl* function : census.exportedForDevice())
    summary.exports.push_back(exportOf(*function));
  for (const FunctionDecl* function : census.undefined()) {
    summary.imports.insert(signatureOf(*function));
    if (isMarkedForDevice(*function)) summary.deviceImports.push_back(exportOf(*function));
  }
  return summary;
}

UnitSummary summariseCalls(const ParsedUnit& unit, llvm::ArrayRef<Export> wanted) {
  const Census census(unit.context);
  const auto isWanted = [&](const FunctionDecl& function) {
    const std::string name = function.getNameAsString();
    return llvm::any_of(wanted, [&](const Export& each) {
      return each.name == name && each.signature == signatureOf(function);
    });
  };
  UnitSummary summary;
  summary.streamImports = streamImportsOf(census);
  Functions foreign;
  for (const FunctionDecl* function : census.undefined()) {
    if (isMarkedForDevice(*function)) summary.deviceImports.push_back(exportOf(*function));
    if (isWanted(*function)) foreign.insert(function);
  }
  for (const FunctionDecl* function : census.exported()) {
    if (isWanted(*function)) summary.exports.push_back(exportOf(*function));
  }
  const HostLaunches host(unit, census, foreign);
  for (const auto& [caller, call] : host.foreignCalls()) {
    ForeignCall& added = summary.calls.emplace_back(call);
    const auto isArgument = [](const PortableNode& n) { return n.leaf >= PortableNode::kArgument; };
    if (caller == nullptr || !isExported(*caller) || caller->isMain() ||
        llvm::none_of(call.nodes, isArgument))
      continue;
    added.caller = signatureOf(*caller);
    summary.exports.push_back({caller->getNameAsString(), added.caller, true, true});
  }
  std::erase_if(summary.calls,
                [](const ForeignCall& c) { return c.needsCaller && c.caller.empty(); });
  for (const Export& each : wanted) {
    if (unit.mayHaveLostLaunches && unit.mayHaveLostLaunches(each.name))
      summary.calls.push_back({.callee = each.signature});
  }
  return summary;
}

}  // namespace crl
