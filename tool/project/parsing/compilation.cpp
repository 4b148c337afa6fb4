#include "project/parsing/compilation.h"

#include <clang/Basic/Stack.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Parse/Parser.h>
#include <clang/Sema/Sema.h>
#include <clang/Serialization/ASTReader.h>
#include <clang/Serialization/ASTWriter.h>

#include "project/workers/archive.h"

namespace crl {
namespace {

using llvm::StringRef;
using Consumer = std::unique_ptr<clang::ASTConsumer>;

class Action : public clang::ASTFrontendAction {
 public:
  Action(clang::TranslationUnitKind kind, std::function<Consumer()> makeConsumer)
      : kind_(kind), makeConsumer_(std::move(makeConsumer)) {}

 private:
  clang::TranslationUnitKind getTranslationUnitKind() override { return kind_; }
  Consumer CreateASTConsumer(clang::CompilerInstance& /*compiler*/, StringRef /*input*/) override {
    return makeConsumer_();
  }

  /// As Clang's own, but the parser stays: later instantiations look names up in its scope.
  void ExecuteAction() override {
    clang::CompilerInstance& compiler = getCompilerInstance();
    compiler.createSema(kind_, nullptr);
    clang::Sema& sema = compiler.getSema();
    clang::ASTConsumer& consumer = compiler.getASTConsumer();
    parser_ = std::make_unique<clang::Parser>(compiler.getPreprocessor(), sema,
                                              /*SkipFunctionBodies=*/true);
    compiler.getPreprocessor().EnterMainSourceFile();
    if (clang::ExternalASTSource* precompiled = compiler.getASTContext().getExternalSource())
      precompiled->StartTranslationUnit(&consumer);
    if (compiler.getPreprocessor().getCurrentLexer() == nullptr) return;
    parser_->Initialize();
    clang::Parser::DeclGroupPtrTy group;
    auto imports = clang::Sema::ModuleImportState::NotACXX20Module;
    while (!parser_->ParseTopLevelDecl(group, imports)) {
      if (group) consumer.HandleTopLevelDecl(group.get());
    }
    consumer.HandleTranslationUnit(compiler.getASTContext());
    sema.TUScope = parser_->getCurScope();
  }

  clang::TranslationUnitKind kind_;
  std::function<Consumer()> makeConsumer_;
  std::unique_ptr<clang::Parser> parser_;
};

class Generator : public clang::PCHGenerator {
 public:
  using PCHGenerator::getWriter;
  using PCHGenerator::PCHGenerator;
};

template <typename To, typename From, typename Convert>
ParseObserver::Notes<To> convertNotes(const ParseObserver::Notes<From>& notes, Convert convert) {
  ParseObserver::Notes<To> converted;
  for (const auto [from, to] : llvm::zip(notes, converted)) {
    llvm::transform(from, std::back_inserter(to), convert);
  }
  return converted;
}

}  // namespace

Compilation::Compilation(const Frontend& frontend, const CompileFlags& flags,
                         llvm::IntrusiveRefCntPtr<ParserFiles> files)
    : files_(std::move(files)), compiler_(std::make_unique<clang::CompilerInstance>()) {
  const std::vector<std::string> directories = includeFlags(flags);
  std::vector<const char*> arguments;
  for (const std::string& word : llvm::concat<const std::string>(frontend.arguments, directories)) {
    if (word != "-cc1") arguments.push_back(word.c_str());
  }
  clang::DiagnosticOptions options;
  clang::IgnoringDiagConsumer ignore;  // The driver has checked the arguments.
  clang::DiagnosticsEngine diagnostics(clang::DiagnosticIDs::create(), options, &ignore, false);
  clang::CompilerInvocation::CreateFromArgs(compiler_->getInvocation(), arguments, diagnostics);
  compiler_->getLangOpts().GPUAllowDeviceInit = true;
  compiler_->getLangOpts().PCHInstantiateTemplates = true;
  compiler_->getPreprocessorOpts().AllowPCHWithCompilerErrors = true;  // The harmless ones.
  // The cache checks more than Clang would, and by content.
  compiler_->getPreprocessorOpts().DisablePCHOrModuleValidation =
      clang::DisableValidationForModuleKind::All;
}

Compilation::~Compilation() = default;

clang::ASTContext& Compilation::context() const { return compiler_->getASTContext(); }
clang::Sema& Compilation::sema() const { return compiler_->getSema(); }

const clang::SourceManager& Compilation::sources() const { return compiler_->getSourceManager(); }

void Compilation::instantiate(const clang::FunctionDecl& function) {
  compiler_->getSema().InstantiateFunctionDefinition(
      function.getPointOfInstantiation(), const_cast<clang::FunctionDecl*>(&function),
      /*Recursive=*/true, /*DefinitionRequired=*/false, /*AtEndOfTU=*/true);
}

std::string Compilation::addText(StringRef name, StringRef text) {
  texts_.push_back(llvm::MemoryBuffer::getMemBufferCopy(text));
  return files_->addToMemory(name, texts_.back()->getBuffer());
}

void Compilation::include(const std::string& header) {
  compiler_->getPreprocessorOpts().Includes.push_back(header);
}

void Compilation::usePrecompiled(StringRef name, StringRef bytes) {
  inherited_ = {};
  archive::read(bytes, inherited_);
  compiler_->getPreprocessorOpts().ImplicitPCHInclude = files_->addToMemory(name, bytes);
}

bool Compilation::start(const std::string& path,
                        std::unique_ptr<clang::FrontendAction> frontendAction) {
  clang::noteBottomOfStack();
  action_ = std::move(frontendAction);
  compiler_->getFrontendOpts().Inputs = {{path, clang::InputKind(clang::Language::CUDA)}};
  compiler_->setVirtualFileSystem(files_);
  compiler_->createDiagnostics(&observer_.diagnostics(), /*ShouldOwnClient=*/false);
  // After a fatal error Clang would instantiate no more templates.
  compiler_->getDiagnostics().setFatalsAsError(true);
  return compiler_->createTarget() &&
         action_->BeginSourceFile(*compiler_, compiler_->getFrontendOpts().Inputs[0]);
}

bool Compilation::parse(const std::string& path) {
  const auto makeConsumer = [this] { return observer_.attach(compiler_->getPreprocessor()); };
  if (!start(path, std::make_unique<Action>(clang::TU_Complete, makeConsumer)) ||
      llvm::errorToBool(action_->Execute())) {
    return false;
  }
  observer_.finish(context(), convertNotes<clang::Decl*>(inherited_, [&](std::uint64_t id) {
                     clang::ASTReader& reader = *compiler_->getASTReader();
                     clang::serialization::ModuleFile& last =
                         reader.getModuleManager().getPrimaryModule();
                     return reader.GetLocalDecl(last, clang::LocalDeclID::get(reader, last, id));
                   }));
  return true;
}

std::string Compilation::precompile(const std::string& path) {
  const auto buffer = std::make_shared<clang::PCHBuffer>();
  Generator* generator = nullptr;
  const auto makeConsumer = [&] {
    auto owner = std::make_unique<Generator>(
        compiler_->getPreprocessor(), compiler_->getModuleCache(), "", "", buffer,
        compiler_->getCodeGenOpts(), llvm::ArrayRef<std::shared_ptr<clang::ModuleFileExtension>>(),
        /*AllowASTWithErrors=*/true, /*IncludeTimestamps=*/false);
    generator = owner.get();
    std::vector<Consumer> consumers;
    consumers.push_back(observer_.attach(compiler_->getPreprocessor()));
    consumers.push_back(std::move(owner));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  };
  compiler_->getLangOpts().CompilingPCH = true;
  if (!start(path, std::make_unique<Action>(clang::TU_Prefix, makeConsumer)) ||
      llvm::errorToBool(action_->Execute()) || !buffer->IsComplete || !log().errors.empty()) {
    return "";
  }
  // The notes take a multiple of eight bytes, so Clang's part stays aligned.
  std::string bytes = archive::bytesOf(
      convertNotes<std::uint64_t>(observer_.notes(), [&](clang::Decl* declaration) {
        return generator->getWriter().getDeclID(declaration).getRawValue();
      }));
  return bytes.append(buffer->Data.begin(), buffer->Data.end());
}

}  // namespace crl
