#include "project/parser.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Serialization/ASTWriter.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/StringSaver.h>

#include "engine/analyse_unit.h"
#include "project/archive.h"
#include "project/cache.h"
#include "project/parse_log.h"
#include "project/parse_observer.h"
#include "project/parser_files.h"
#include "project/prelude.h"

namespace crl {
namespace {

using llvm::StringRef;

/// One run of Clang over a prelude and what follows it.
class Compilation {
 public:
  Compilation(const Frontend& frontend, llvm::ArrayRef<std::string> extraArguments,
              llvm::IntrusiveRefCntPtr<ParserFiles> files)
      : files(std::move(files)) {
    std::vector<const char*> arguments;
    for (const std::string& word :
         llvm::concat<const std::string>(frontend.arguments, extraArguments)) {
      arguments.push_back(word.c_str());
    }
    clang::DiagnosticOptions options;
    clang::IgnoringDiagConsumer ignore;  // The driver has checked the arguments.
    clang::DiagnosticsEngine diagnostics(clang::DiagnosticIDs::create(), options, &ignore, false);
    clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(),
                                              llvm::ArrayRef(arguments).drop_front(), diagnostics);
    compiler.getFrontendOpts().SkipFunctionBodies = true;
    compiler.getDiagnosticOpts().ShowCarets = false;  // Or Clang prints a count of the errors.
    compiler.getLangOpts().GPUAllowDeviceInit = true;
    compiler.getLangOpts().PCHInstantiateTemplates = true;
    // The cache checks more than Clang would, and by content.
    compiler.getPreprocessorOpts().DisablePCHOrModuleValidation =
        clang::DisableValidationForModuleKind::All;
  }

  /// Starts with the first `count` layers of the prelude.
  void usePrelude(unsigned count, llvm::ArrayRef<StringRef> precompiled) {
    for (unsigned layer = 0; layer < count; ++layer) {
      const std::string header = addLayerText(layer);
      if (layer < precompiled.size()) {
        compiler.getPreprocessorOpts().ImplicitPCHInclude =
            files->addToMemory(std::to_string(layer) + ".pch", precompiled[layer]);
      } else {
        include(header);
      }
    }
  }

  std::string addLayerText(unsigned layer) {
    return addText(std::to_string(layer) + ".h", preludeText(layer));
  }
  std::string addText(StringRef name, StringRef text) {
    return files->addToMemory(name, texts.save(text));
  }
  void include(const std::string& header) {
    compiler.getPreprocessorOpts().Includes.push_back(header);
  }
  clang::LangOptions& language() { return compiler.getLangOpts(); }

  void run(const std::string& input, clang::FrontendAction& action,
           clang::DiagnosticConsumer& diagnostics) {
    compiler.getFrontendOpts().Inputs = {{input, clang::InputKind(clang::Language::CUDA)}};
    compiler.setVirtualFileSystem(files);
    compiler.createDiagnostics(&diagnostics, /*ShouldOwnClient=*/false);
    // After a fatal error Clang would instantiate no more templates.
    compiler.getDiagnostics().setFatalsAsError(true);
    compiler.ExecuteAction(action);
  }

 private:
  llvm::IntrusiveRefCntPtr<ParserFiles> files;
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver texts{allocator};
  clang::CompilerInstance compiler;
};

class PrecompileAction : public clang::ASTFrontendAction {
 public:
  StringRef bytes() const {
    return {buffer->Data.data(), buffer->IsComplete ? buffer->Data.size() : 0};
  }

 private:
  class Generator : public clang::PCHGenerator {
    using PCHGenerator::PCHGenerator;
    bool shouldSkipFunctionBody(clang::Decl* function) override { return !needsBody(*function); }
  };

  clang::TranslationUnitKind getTranslationUnitKind() override { return clang::TU_Prefix; }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        StringRef /*input*/) override {
    return std::make_unique<Generator>(
        compiler.getPreprocessor(), compiler.getModuleCache(), "", "", buffer,
        compiler.getCodeGenOpts(), llvm::ArrayRef<std::shared_ptr<clang::ModuleFileExtension>>(),
        /*AllowASTWithErrors=*/false, /*IncludeTimestamps=*/false);
  }

  std::shared_ptr<clang::PCHBuffer> buffer = std::make_shared<clang::PCHBuffer>();
};

class LintAction : public clang::ASTFrontendAction {
 public:
  LintAction(ParseObserver& observer, std::function<void(clang::ASTContext&)> whenParsed)
      : observer(observer), whenParsed(std::move(whenParsed)) {}

 private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        StringRef /*input*/) override {
    return observer.attach(compiler.getPreprocessor(), whenParsed);
  }

  ParseObserver& observer;
  std::function<void(clang::ASTContext&)> whenParsed;
};

/// The user's -D and -U as directives, so that they follow the prelude as if it were compiled
/// apart.
std::string macroDirectives(const CompileFlags& flags) {
  std::string text;
  for (const StringRef flag : flags.macros) {
    const auto [name, value] = flag.drop_front(2).split('\n').first.split('=');
    text += "#undef " + name.split('(').first.str() + "\n";
    if (flag.starts_with("-D")) {
      text += ("#define " + name + " " + (flag.contains('=') ? value : "1") + "\n\n").str();
    }
  }
  return text;
}

/// A phrase to follow "the file", or empty.
StringRef whyNotText(StringRef bytes) {
  if (llvm::hasUTF16ByteOrderMark({bytes.data(), bytes.size()}))
    return "is UTF-16; save it as UTF-8";
  // Compilers put up with a stray NUL, but text does not have many.
  if (bytes.take_front(1024).count('\0') > 4)
    return "holds NUL bytes, so it is binary or UTF-16; save it as UTF-8";
  return "";
}

/// Nothing if the code clashes with a header that only the prelude brought in.
std::optional<UnitOutcome> parse(const Unit& unit, const Frontend& frontend, unsigned lastLayer,
                                 llvm::ArrayRef<StringRef> layers, const AnalysisOptions& options,
                                 const llvm::IntrusiveRefCntPtr<ParserFiles>& files) {
  ParseObserver observer;
  Compilation compilation(frontend, includeFlags(unit.flags), files);
  compilation.usePrelude(lastLayer + 1, layers);
  compilation.include(compilation.addText("macros.h", macroDirectives(unit.flags)));
  for (const std::string& header : unit.flags.forcedIncludes) compilation.include(header);

  std::optional<UnitOutcome> outcome = failedOutcome(unit.path, "Clang could not start on it");
  LintAction action(observer, [&](clang::ASTContext& context) {
    if (lastLayer > 0 && observer.sawClashWithLibrary()) return outcome.reset();
    outcome = accountForLosses(unit, observer.log(), context.getSourceManager(),
                               analyseUnit(context, options));
  });
  compilation.run(unit.path, action, observer.diagnostics());
  return outcome;
}

}  // namespace

std::string precompileLayer(const Frontend& frontend, llvm::ArrayRef<StringRef> layers) {
  const auto files = llvm::makeIntrusiveRefCnt<ParserFiles>(frontend.systemDirs);
  clang::DiagnosticConsumer diagnostics;
  Compilation compilation(frontend, {}, files);
  compilation.usePrelude(layers.size(), layers);
  compilation.language().CompilingPCH = true;
  PrecompileAction action;
  compilation.run(compilation.addLayerText(layers.size()), action, diagnostics);
  return Product::pack(action.bytes(), files->dependencies());
}

std::string lintUnit(const Unit& unit, const Frontend& frontend, llvm::ArrayRef<StringRef> layers,
                     const AnalysisOptions& options) {
  const auto files = llvm::makeIntrusiveRefCnt<ParserFiles>(frontend.systemDirs);
  std::optional<UnitOutcome> outcome;
  if (const auto text = files->getBufferForFile(unit.path); !text) {
    outcome = failedOutcome(unit.path, "the file cannot be read: " + text.getError().message());
  } else if (const StringRef cause = whyNotText((*text)->getBuffer()); !cause.empty()) {
    outcome = failedOutcome(unit.path, "the file " + cause.str());
  }
  for (unsigned lastLayer = unit.preludeLayer; !outcome; lastLayer = 0) {
    outcome = parse(unit, frontend, lastLayer, layers, options, files);
  }
  return Product::pack(archive::bytesOf(*outcome), files->dependencies());
}

}  // namespace crl
