#include "files/file_kind.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

namespace crl {

FileKind kindOf(llvm::StringRef path) {
  const std::string extension = llvm::sys::path::extension(path).lower();
  const auto isOneOf = [&](std::initializer_list<llvm::StringRef> extensions) {
    return llvm::is_contained(extensions, extension);
  };
  if (extension == ".cu") return FileKind::CudaSource;
  if (extension == ".cuh") return FileKind::CudaHeader;
  if (isOneOf({".cpp", ".cc", ".cxx"})) return FileKind::OtherSource;
  if (isOneOf({".h", ".hpp", ".hh", ".hxx", ".inl", ".inc"})) return FileKind::OtherHeader;
  return FileKind::Foreign;
}

}  // namespace crl
