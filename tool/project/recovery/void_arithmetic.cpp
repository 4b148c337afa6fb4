#include "project/recovery/void_arithmetic.h"

#include <clang/Lex/Preprocessor.h>

#include "project/recovery/parse_log.h"

namespace crl {

void countInBytes(const clang::Token& token, const std::set<Location>& operators,
                  clang::Preprocessor& preprocessor) {
  namespace tok = clang::tok;
  const clang::SourceManager& sources = preprocessor.getSourceManager();
  if (!token.isOneOf(tok::plus, tok::minus, tok::plusequal, tok::minusequal) ||
      !operators.contains(locate(sources.getSpellingLoc(token.getLocation()), sources))) {
    return;
  }
  auto added = std::make_unique<clang::Token[]>(2);
  added[0] = added[1] = token;
  added[0].setKind(tok::identifier);
  added[0].setIdentifierInfo(preprocessor.getIdentifierInfo("__cuda_race_lint_bytes"));
  // An assignment takes all that follows, as the compound one did.
  if (token.isOneOf(tok::plusequal, tok::minusequal)) added[1].setKind(tok::equal);
  preprocessor.EnterTokenStream(std::move(added), 2, /*DisableMacroExpansion=*/true,
                                /*IsReinject=*/true);
}

}  // namespace crl
