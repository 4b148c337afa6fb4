#include "project/recovery/lost_code.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/SetVector.h>

#include "frontend/source/declarations.h"
#include "project/recovery/parse_errors.h"
#include "project/scanning/tokens.h"

namespace crl {
namespace {

using clang::FunctionDecl;
using llvm::ArrayRef;
using llvm::dyn_cast;
using llvm::StringRef;

StringRef nameOf(const clang::NamedDecl* declaration) {
  return declaration != nullptr ? identifierOf(*declaration) : "";
}

StringRef classOf(const FunctionDecl& function) {
  return nameOf(dyn_cast<clang::RecordDecl>(function.getDeclContext()));
}

/// Up to the brace that closes the first one.
ArrayRef<SeenToken> blockAt(ArrayRef<SeenToken> tokens) {
  int depth = 0;
  return tokens.take_while(
      [&](SeenToken token) { return (depth += (token.text == "{") - (token.text == "}")) > 0; });
}

class LostCode {
 public:
  LostCode(const ParseLog& log, const clang::SourceManager& sources)
      : log_(log), parseErrors_(log, sources) {}

  llvm::StringSet<> names() {
    for (const clang::Decl* declaration : log_.declarations) collect(*declaration);
    for (const ParseLog::Error& error : log_.errors) {
      if (error.function) functions_.insert(error.function);
    }
    scanOutsideBodies();
    llvm::DenseSet<const FunctionDecl*> instantiated;
    for (const FunctionDecl* function : functions_) {
      if (function->hasBody() && !function->isDependentContext())
        instantiated.insert(&patternOf(*function));
    }
    std::vector<const FunctionDecl*> intact;
    for (const FunctionDecl* function : functions_) {
      if (function->hasAttr<clang::CUDADeviceAttr>() && !function->hasAttr<clang::CUDAHostAttr>())
        continue;
      for (const clang::SourceRange part : parseErrors_.brokenPartsOf(*function))
        lose(parseErrors_.tokensOf(part));
      const bool wasAskedFor = function->isDependentContext() && !instantiated.contains(function) &&
                               isAmong(*function, explicitlyInstantiated_);
      if (wasAskedFor || (function->isInvalidDecl() && &patternOf(*function) != function)) {
        lose(bodyOf(*function));
      } else if (function->isDependentContext() || function->isUsed()) {
        // Any other has no caller, and is run with unknown arguments.
        if (&patternOf(*function) == function) intact.push_back(function);
      }
    }
    const auto loseIfCalled = [&](const FunctionDecl* function) {
      const bool isCalled = names_.contains(llvm::isa<clang::CXXConstructorDecl>(function) ||
                                                    function->isOverloadedOperator()
                                                ? classOf(*function)
                                                : nameOf(function));
      if (isCalled) lose(bodyOf(*function));
      return isCalled;
    };
    while (std::erase_if(intact, loseIfCalled) > 0) {
    }
    return std::move(names_);
  }

 private:
  static bool isAmong(const FunctionDecl& function, const llvm::StringSet<>& names) {
    return names.contains(nameOf(&function)) || names.contains(classOf(function));
  }

  void collect(const clang::Decl& declaration) {
    if (const auto* function = dyn_cast<FunctionDecl>(&declaration)) {
      functions_.insert(function->getDefinition() ? function->getDefinition() : function);
    } else if (const auto* generic = dyn_cast<clang::FunctionTemplateDecl>(&declaration)) {
      collect(*generic->getTemplatedDecl());
      for (const clang::Decl* instance : generic->specializations()) collect(*instance);
    } else if (const auto* family = dyn_cast<clang::ClassTemplateDecl>(&declaration)) {
      if (!family->isThisDeclarationADefinition()) return;
      collect(*family->getTemplatedDecl());
      for (const clang::Decl* instance : family->specializations()) collect(*instance);
    } else if (const auto* scope = dyn_cast<clang::DeclContext>(&declaration)) {
      for (const clang::Decl* member : scope->decls()) collect(*member);
    }
  }

  ArrayRef<SeenToken> bodyOf(const FunctionDecl& function) const {
    const clang::Stmt* body = patternOf(function).getBody();
    return body ? parseErrors_.tokensOf(body->getSourceRange()) : ArrayRef<SeenToken>();
  }

  /// Finds the bodies that the parser skipped, and the explicit instantiations.
  void scanOutsideBodies() {
    llvm::DenseMap<const SeenToken*, std::size_t> bodySizes;
    for (const FunctionDecl* function : functions_) {
      const ArrayRef<SeenToken> body = bodyOf(*function);
      if (!body.empty()) bodySizes[body.begin()] = body.size();
    }
    for (ArrayRef<SeenToken> rest = log_.tokens; rest.size() > 1;) {
      std::size_t length = bodySizes.lookup(&rest[1]);
      const StringRef first = rest[0].text;
      if (length == 0 && rest[1].text == "{" &&
          (first == ")" || first == "const" || first == "override" || first == "noexcept")) {
        const ArrayRef<SeenToken> skipped = blockAt(rest.drop_front());
        lose(skipped);
        length = skipped.size();
      } else if (first == "template" && rest[1].text != "<") {
        addNames(rest.take_until([](SeenToken t) { return t.text == "(" || t.text == ";"; }),
                 explicitlyInstantiated_);
      }
      rest = rest.drop_front(std::max<std::size_t>(length, 1));
    }
  }

  static void addNames(ArrayRef<SeenToken> tokens, llvm::StringSet<>& names) {
    for (const SeenToken& token : tokens) {
      if (isName(token.text)) names.insert(token.text);
    }
  }

  void lose(ArrayRef<SeenToken> tokens) { addNames(tokens, names_); }

  const ParseLog& log_;
  ParseErrors parseErrors_;
  llvm::SetVector<const FunctionDecl*> functions_;
  llvm::StringSet<> explicitlyInstantiated_;
  llvm::StringSet<> names_;
};

}  // namespace

llvm::StringSet<> namesInLostCode(const ParseLog& log, const clang::SourceManager& sources) {
  return log.errors.empty() ? llvm::StringSet<>() : LostCode(log, sources).names();
}

}  // namespace crl
