#include "project/recovery/operator_mends.h"

#include <clang/Lex/Preprocessor.h>

namespace crl {
namespace {

namespace tok = clang::tok;

bool assigns(const clang::Token& token) { return token.isOneOf(tok::plusequal, tok::minusequal); }

/// Empty where the prelude has no overloads of that operator.
llvm::StringRef operandFor(OperatorMend mend, const clang::Token& token) {
  const bool adds = token.isOneOf(tok::plus, tok::minus);
  if (mend == OperatorMend::CountInBytes)
    return adds || assigns(token) ? "__cuda_race_lint_bytes" : "";
  return adds || token.isOneOf(tok::star, tok::slash, tok::percent, tok::less, tok::lessequal,
                               tok::greater, tok::greaterequal, tok::equalequal, tok::exclaimequal)
             ? "__cuda_race_lint_declared"
             : "";
}

}  // namespace

void mendOperator(const clang::Token& token, const OperatorMends& mends,
                  clang::Preprocessor& preprocessor) {
  if (!assigns(token) && operandFor(OperatorMend::PreferDeclared, token).empty()) return;
  const clang::SourceManager& sources = preprocessor.getSourceManager();
  const auto mend = mends.find(locate(sources.getSpellingLoc(token.getLocation()), sources));
  const llvm::StringRef operand = mend != mends.end() ? operandFor(mend->second, token) : "";
  if (operand.empty()) return;
  auto added = std::make_unique<clang::Token[]>(2);
  added[0] = added[1] = token;
  added[0].setKind(tok::identifier);
  added[0].setIdentifierInfo(preprocessor.getIdentifierInfo(operand));
  // An assignment takes all that follows, as the compound one did.
  if (assigns(token)) added[1].setKind(tok::equal);
  preprocessor.EnterTokenStream(std::move(added), 2, /*DisableMacroExpansion=*/true,
                                /*IsReinject=*/true);
}

}  // namespace crl
