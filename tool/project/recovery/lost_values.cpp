#include "project/recovery/lost_values.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Expr.h>
#include <llvm/ADT/DenseSet.h>

#include "frontend/source/declarations.h"
#include "project/scanning/tokens.h"

namespace crl {
namespace {

using clang::FunctionDecl;
using llvm::ArrayRef;
using llvm::dyn_cast;
using llvm::is_contained;
using llvm::StringRef;

bool isVariableName(StringRef text) { return isName(text) && !isKeyword(text); }

bool isComparison(StringRef text) { return is_contained({"==", "!=", "<", "<=", ">", ">="}, text); }

bool assigns(StringRef text) {
  return text == "++" || text == "--" || (text.ends_with("=") && !isComparison(text));
}

std::vector<Phrase> phrasesOf(ArrayRef<SeenToken> body) {
  std::vector<Phrase> phrases;
  std::size_t start = 0;
  for (std::size_t at = 0; at < body.size(); ++at) {
    const StringRef text = body[at].text;
    const bool opensBlock =
        text == "{" && (at == start || is_contained({")", "else", "do", "try"}, body[at - 1].text));
    if (text != ";" && !opensBlock && (text != "}" || at != start)) continue;
    if (at != start) phrases.push_back({body.slice(start, at + 1 - start)});
    start = at + 1;
  }
  return phrases;
}

}  // namespace

llvm::SmallVector<StringRef> Phrase::namesWritten() const {
  llvm::SmallVector<StringRef> names;
  const auto textAt = [&](std::size_t at) { return at < tokens.size() ? tokens[at].text : ""; };
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const StringRef before = textAt(at - 1);
    if (!isVariableName(textAt(at)) || is_contained({".", "->", "::"}, before)) continue;
    std::size_t end = at + 1;
    while (textAt(end) == "." || textAt(end) == "->") end += 2;
    const bool isDereferenced = before == "*" && !isName(textAt(at - 2)) && textAt(at - 2) != ">";
    const bool isDeclared =
        isName(before) && !is_contained({"return", "else", "do", "case", "new"}, before);
    const bool isLent = before == "&" && is_contained({"(", ",", ")"}, textAt(at - 2));
    if (isDeclared || isLent || before == "++" || before == "--" ||
        (assigns(textAt(end)) && !isDereferenced))
      names.push_back(textAt(at));
  }
  return names;
}

bool Phrase::has(StringRef text) const {
  return llvm::any_of(tokens, [&](const SeenToken& token) { return token.text == text; });
}

bool Phrase::mentions(const llvm::StringSet<>& names) const {
  return llvm::any_of(tokens, [&](const SeenToken& token) { return names.contains(token.text); });
}

Phrase Phrase::target() const {
  return {tokens.take_until(
      [&](const SeenToken& token) { return &token != tokens.begin() && assigns(token.text); })};
}

bool Phrase::isCall() const {
  return std::ranges::adjacent_find(tokens, [](const SeenToken& name, const SeenToken& next) {
           return next.text == "(" && (isVariableName(name.text) || name.text == ">");
         }) != tokens.end();
}

bool Phrase::isMacro() const {
  const StringRef first = tokens.front().text;
  return isName(first) && first.size() > 1 && first.upper() == first &&
         (tokens.size() == 1 || !assigns(tokens[1].text));
}

bool Phrase::jumps() const {
  return llvm::any_of(std::array{"return", "break", "continue", "goto", "throw", "exit"},
                      [&](StringRef word) { return has(word); });
}

std::vector<Phrase> itemsAfter(ArrayRef<SeenToken> fromOpening) {
  std::vector<Phrase> items;
  std::size_t start = 1;
  int depth = 0;
  for (std::size_t at = 0; at < fromOpening.size(); ++at) {
    const StringRef text = fromOpening[at].text;
    depth +=
        is_contained({"(", "[", "{", "<<<"}, text) - is_contained({")", "]", "}", ">>>"}, text);
    if (depth > 1 || (depth == 1 && text != ",")) continue;
    items.push_back({fromOpening.slice(start, at - start)});
    start = at + 1;
    if (depth == 0) break;
  }
  return items;
}

LostValues::LostValues(const ParseLog& log, ParseErrors& parseErrors,
                       const llvm::StringSet<>& lostCallees)
    : log_(log), parseErrors_(parseErrors) {
  for (const clang::Decl* declaration : log.declarations) collect(*declaration);
  llvm::DenseSet<clang::SourceLocation> faults;
  for (const ParseLog::Error& error : log.errors) {
    if (error.location.isValid()) faults.insert(error.location);
  }
  // A global is declared before those that use it.
  for (const clang::ValueDecl* global : globals_) {
    // A faulty initialiser is not in the AST.
    const ArrayRef<SeenToken> name = parseErrors.tokensOf(global->getLocation());
    if (name.empty()) continue;
    const Phrase definition{
        ArrayRef(name.begin(), ArrayRef(log.tokens).end()).take_until([](const SeenToken& t) {
          return t.text == ";";
        })};
    const auto isFaulty = [&](const SeenToken& token) { return faults.contains(token.location); };
    if (global->isInvalidDecl() || definition.mentions(lostEverywhere_) ||
        llvm::any_of(definition.tokens, isFaulty))
      lostEverywhere_.insert(identifierOf(*global));
  }
  for (auto& [function, body] : bodies_) {
    if (function->hasAttr<clang::CUDAGlobalAttr>() || function->hasAttr<clang::CUDADeviceAttr>() ||
        !lostCallees.contains(identifierOf(*function)))
      continue;
    for (const clang::ParmVarDecl* parameter : function->parameters())
      body.lost.insert(identifierOf(*parameter));
  }
  for (bool hasGrown = true; hasGrown;) {
    hasGrown = false;
    for (auto& [function, body] : bodies_) hasGrown |= spreadWithin(*function, body);
  }
}

void LostValues::collect(const clang::Decl& declaration) {
  if (const auto* function = dyn_cast<FunctionDecl>(&declaration)) {
    if (function->doesThisDeclarationHaveABody()) addBody(*function);
  } else if (const auto* generic = dyn_cast<clang::TemplateDecl>(&declaration)) {
    if (generic->getTemplatedDecl() != nullptr) collect(*generic->getTemplatedDecl());
  } else if (llvm::isa<clang::VarDecl, clang::EnumConstantDecl>(declaration)) {
    globals_.push_back(llvm::cast<clang::ValueDecl>(&declaration));
  } else if (const auto* scope = dyn_cast<clang::DeclContext>(&declaration)) {
    for (const clang::Decl* member : scope->decls()) collect(*member);
  }
}

void LostValues::addBody(const FunctionDecl& function) {
  if (function.getBody() == nullptr) return;
  Body& body = bodies_[&function];
  byName_.emplace(identifierOf(function), &function);
  const ArrayRef<SeenToken> tokens = parseErrors_.tokensOf(function.getBody()->getSourceRange());
  body.phrases = phrasesOf(tokens);
  const auto breakPart = [&](clang::SourceRange range) {
    const ArrayRef<SeenToken> part = parseErrors_.tokensOf(range);
    if (part.empty() || part.end() <= tokens.begin() || tokens.end() <= part.begin()) return;
    for (Phrase& phrase : body.phrases)
      phrase.isBroken |= part.begin() < phrase.tokens.end() && phrase.tokens.begin() < part.end();
  };
  llvm::for_each(parseErrors_.brokenPartsOf(function), breakPart);
  for (const ParseLog::Error& error : log_.errors) breakPart(error.location);
  for (const clang::ParmVarDecl* parameter : function.parameters()) {
    if (parameter->isInvalidDecl()) body.lost.insert(identifierOf(*parameter));
  }
}

bool LostValues::spreadWithin(const FunctionDecl& function, Body& body) {
  body.lost.insert_range(lostEverywhere_.keys());
  body.lost.erase("");  // A literal has no text either.
  const std::size_t known = body.lost.size() + lostEverywhere_.size() + brokenFunctions_.size();
  bool hasGrown = false;
  const bool isOnDevice =
      function.hasAttr<clang::CUDAGlobalAttr>() || function.hasAttr<clang::CUDADeviceAttr>();
  for (Phrase& phrase : body.phrases) {
    // What a host function loses shows in what it returns, and a device function may lose a
    // barrier.
    phrase.isBroken |= isOnDevice && phrase.mentions(brokenFunctions_);
    if (phrase.isBroken && isOnDevice && !identifierOf(function).empty())
      brokenFunctions_.insert(identifierOf(function));
    if (!phrase.isBroken && !phrase.mentions(body.lost)) continue;
    // A launch changes no variable of the host.
    if (phrase.has("<<<")) continue;
    body.lost.insert_range(phrase.namesWritten());
    if (phrase.has("return") && !function.getReturnType()->isVoidType() &&
        !identifierOf(function).empty())
      lostEverywhere_.insert(identifierOf(function));
    hasGrown |= !isOnDevice && spreadToCallees(phrase, body);
    // A lost check would have narrowed what it compares.
    const auto comparesAt = [&](std::size_t at) {
      return at < phrase.tokens.size() && isComparison(phrase.tokens[at].text);
    };
    if (!phrase.isBroken || isOnDevice || phrase.has("for") ||
        !(phrase.isCall() || phrase.has("if")))
      continue;
    for (const auto [at, token] : llvm::enumerate(phrase.tokens)) {
      const bool isTested = comparesAt(at - 1) || comparesAt(at + 1) ||
                            (at + 1 < phrase.tokens.size() && phrase.tokens[at + 1].text == "%");
      if (isTested && isVariableName(token.text)) body.lost.insert(token.text);
    }
  }
  return hasGrown || known != body.lost.size() + lostEverywhere_.size() + brokenFunctions_.size();
}

bool LostValues::spreadToCallees(const Phrase& phrase, const Body& caller) {
  bool hasGrown = false;
  for (ArrayRef<SeenToken> rest = phrase.tokens; !rest.empty(); rest = rest.drop_front()) {
    if (rest[0].text.empty()) continue;
    for (const auto& [name, callee] : llvm::make_range(byName_.equal_range(rest[0].text))) {
      const std::vector<Phrase> arguments =
          itemsAfter(rest.drop_until([](const SeenToken& t) { return t.text == "("; }));
      for (const auto [parameter, argument] : llvm::zip(callee->parameters(), arguments)) {
        if (argument.mentions(caller.lost) && !identifierOf(*parameter).empty())
          hasGrown |= bodies_.at(callee).lost.insert(identifierOf(*parameter)).second;
      }
    }
  }
  return hasGrown;
}

}  // namespace crl
