#include "project/recovery/parse_errors.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/SetVector.h>

#include "project/scanning/tokens.h"

namespace crl {
namespace {

using clang::FunctionDecl;
using clang::Stmt;
using llvm::dyn_cast;

const clang::Decl* declarationNamedBy(const Stmt& statement) {
  if (const auto* name = dyn_cast<clang::DeclRefExpr>(&statement)) return name->getDecl();
  if (const auto* member = dyn_cast<clang::MemberExpr>(&statement)) return member->getMemberDecl();
  if (const auto* made = dyn_cast<clang::CXXConstructExpr>(&statement))
    return made->getConstructor();
  if (const auto* lambda = dyn_cast<clang::LambdaExpr>(&statement))
    return lambda->getCallOperator();
  return nullptr;
}

void addFunction(const clang::Decl* declaration, std::vector<const FunctionDecl*>& functions) {
  const FunctionDecl* function = declaration ? declaration->getAsFunction() : nullptr;
  if (!function) return;
  functions.push_back(function);
  if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(function))
    addFunction(constructor->getParent()->getDestructor(), functions);
}

bool holdsError(const Stmt& statement) {
  if (const auto* expression = dyn_cast<clang::Expr>(&statement))
    return expression->containsErrors();
  const auto* declarations = dyn_cast<clang::DeclStmt>(&statement);
  return declarations &&
         llvm::any_of(declarations->decls(), std::mem_fn(&clang::Decl::isInvalidDecl));
}

/// A generic lambda in an instance is its own pattern.
bool isAsWritten(const FunctionDecl& function) {
  const auto* outer = llvm::dyn_cast_or_null<FunctionDecl>(function.getParentFunctionOrMethod());
  return &patternOf(function) == &function && (outer == nullptr || isAsWritten(*outer));
}

}  // namespace

const FunctionDecl& patternOf(const FunctionDecl& function) {
  const FunctionDecl* written = &function;
  while (const FunctionDecl* pattern = written->getTemplateInstantiationPattern()) {
    if (pattern == written) break;
    written = pattern;
  }
  return *written;
}

ParseErrors::ParseErrors(const ParseLog& log, const clang::SourceManager& sources)
    : log_(log), sources_(sources), tokenAt_(log.tokens.size()) {
  for (const SeenToken& token : log.tokens) tokenAt_.try_emplace(token.location, &token);
  for (const ParseLog::Error& error : log.errors) {
    if (error.function) errors_.try_emplace(error.function->getCanonicalDecl(), &error);
  }
}

llvm::ArrayRef<SeenToken> ParseErrors::tokensOf(clang::SourceRange range) const {
  const SeenToken* first = tokenAt_.lookup(range.getBegin());
  const SeenToken* last = tokenAt_.lookup(range.getEnd());
  if (!first || !last || last < first) return {};
  return {first, last + 1};
}

void ParseErrors::findDropped(const Stmt& statement,
                              std::vector<clang::SourceRange>& dropped) const {
  // An empty statement takes the place of a faulty branch.
  if (const auto* empty = dyn_cast<clang::NullStmt>(&statement)) {
    const SeenToken* token = tokenAt_.lookup(empty->getSemiLoc());
    if (empty->getSemiLoc().isInvalid()) dropped.emplace_back();
    if (token && token->text != ";" && token->text != ":") dropped.emplace_back(token->location);
  }
  const auto* block = dyn_cast<clang::CompoundStmt>(&statement);
  if (!block) return;
  const auto checkBetween = [&](clang::SourceLocation before, clang::SourceLocation after) {
    llvm::ArrayRef<SeenToken> gap = tokensOf({before, after});
    if (gap.size() < 2) return;
    gap = gap.drop_front().drop_back().drop_until([](SeenToken t) { return isName(t.text); });
    if (llvm::is_contained(llvm::map_range(gap, std::mem_fn(&SeenToken::text)), ";"))
      dropped.emplace_back(gap.front().location, gap.back().location);
  };
  clang::SourceLocation end = block->getLBracLoc();
  for (const Stmt* child : block->body()) {
    checkBetween(end, child->getBeginLoc());
    end = child->getEndLoc().isValid() ? child->getEndLoc() : child->getBeginLoc();
  }
  checkBetween(end, block->getRBracLoc());
}

const ParseErrors::Facts& ParseErrors::factsOf(const FunctionDecl& function) {
  const auto [entry, isNew] = facts_.try_emplace(function.getCanonicalDecl());
  Facts& facts = entry->second;
  const FunctionDecl* definition = nullptr;
  if (!isNew || sources_.isInSystemHeader(function.getLocation()) || !function.hasBody(definition))
    return facts;
  llvm::SmallVector<const Stmt*> open{definition->getBody()};
  if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(definition)) {
    for (const auto* initialiser : constructor->inits()) open.push_back(initialiser->getInit());
  }
  // An instance lacks the branches that `if constexpr` discards, and nothing else.
  const bool mayLackStatements = !tokenAt_.empty() && isAsWritten(*definition);
  while (!open.empty()) {
    const Stmt* statement = open.pop_back_val();
    if (!statement) continue;
    if (holdsError(*statement)) {
      facts.brokenParts.push_back(statement->getSourceRange());
      continue;
    }
    if (mayLackStatements) findDropped(*statement, facts.brokenParts);
    addFunction(declarationNamedBy(*statement), facts.callees);
    if (const auto* overloads = dyn_cast<clang::OverloadExpr>(statement)) {
      for (const auto* found : overloads->decls())
        addFunction(found->getUnderlyingDecl(), facts.candidates);
    }
    if (const auto* omitted = dyn_cast<clang::CXXDefaultArgExpr>(statement))
      open.push_back(omitted->getExpr());
    if (const auto* omitted = dyn_cast<clang::CXXDefaultInitExpr>(statement))
      open.push_back(omitted->getExpr());
    llvm::append_range(open, llvm::reverse(llvm::to_vector(statement->children())));
  }
  return facts;
}

std::vector<const FunctionDecl*> ParseErrors::reachedBy(const FunctionDecl& kernel,
                                                        bool isInstantiated) {
  llvm::SetVector<const FunctionDecl*, std::vector<const FunctionDecl*>> functions;
  functions.insert(&kernel);
  for (std::size_t next = 0; next < functions.size(); ++next) {
    const Facts& facts = factsOf(*functions[next]);
    functions.insert_range(facts.callees);
    if (!isInstantiated) functions.insert_range(facts.candidates);
  }
  return functions.takeVector();
}

std::optional<ParseLog::Error> ParseErrors::errorIn(const FunctionDecl& function) {
  const std::array forms{&function, &patternOf(function)};
  for (const FunctionDecl* form : forms) {
    if (const ParseLog::Error* error = errors_.lookup(form->getCanonicalDecl())) return *error;
  }
  for (const FunctionDecl* form : forms) {
    const std::vector<clang::SourceRange>& parts = brokenPartsOf(*form);
    if (parts.empty() && !form->isInvalidDecl()) continue;
    ParseLog::Error error = log_.errors.empty() ? ParseLog::Error() : log_.errors.front();
    const bool hasPlace = !parts.empty() && parts.front().getBegin().isValid();
    error.location = hasPlace ? parts.front().getBegin() : form->getLocation();
    error.message = "it uses a declaration that does not compile";
    return error;
  }
  return std::nullopt;
}

}  // namespace crl
