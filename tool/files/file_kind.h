#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>

namespace crl {

enum class FileKind : std::uint8_t { CudaSource, CudaHeader, OtherSource, OtherHeader, Foreign };

/// By the extension, in any letter case.
FileKind kindOf(llvm::StringRef path);

}  // namespace crl
