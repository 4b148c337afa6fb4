#pragma once

#include <clang/AST/ASTContext.h>

#include "executor/gpu/plan.h"

namespace crl::executor {

/// Makes and owns the layouts of types.
class Layouts {
 public:
  explicit Layouts(const clang::ASTContext& context) : context_(context) {}

  /// Null for a type with no size.
  const TypeLayout* of(clang::QualType type);

 private:
  void add(clang::QualType type, std::int64_t offset, const std::string& name, TypeLayout& layout);

  const clang::ASTContext& context_;
  std::map<const clang::Type*, TypeLayout> layouts_;
  unsigned depth_ = 0;
};

}  // namespace crl::executor
