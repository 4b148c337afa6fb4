#pragma once

#include <clang/AST/ASTContext.h>

#include "model/kernel_model.h"
#include "symbolic/integers.h"

namespace crl {

/// The layout of C++ types. A type that depends on a template parameter counts as a 32-bit scalar.
class Types {
 public:
  explicit Types(const clang::ASTContext& context) : context_(context) {}

  std::int64_t sizeOf(clang::QualType type) const;
  std::int64_t alignmentOf(clang::QualType type) const;
  IntegerType integerOf(clang::QualType type) const;
  Interval rangeOf(clang::QualType type) const;
  Shape shapeOf(clang::QualType type) const;
  std::int64_t bitOffsetOf(const clang::FieldDecl& field) const;
  /// Where `base` lies in `derived`, of which it is a direct base.
  std::int64_t offsetOfBase(const clang::CXXRecordDecl* derived,
                            const clang::CXXRecordDecl* base) const;

  /// An object that holds elements of `type`, or just one `type` unless `isArray`.
  Object describe(std::string name, Space space, clang::QualType type, bool isArray) const;

  static bool hasLayout(clang::QualType type);
  static bool hasLayout(const clang::RecordDecl* record);
  static bool isInteger(clang::QualType type);

 private:
  std::int64_t measure(clang::QualType type) const;

  const clang::ASTContext& context_;
  mutable llvm::DenseMap<const clang::Type*, std::int64_t> sizes_;
};

/// The name of a class, or an empty one for any other type.
llvm::StringRef recordName(clang::QualType type);

/// The arguments of the class template that `type` is a specialization of.
llvm::ArrayRef<clang::TemplateArgument> templateArguments(clang::QualType type);

/// The integer among `arguments` that has `index` others before it.
std::optional<std::int64_t> integerArgument(llvm::ArrayRef<clang::TemplateArgument> arguments,
                                            unsigned index);

}  // namespace crl
