#pragma once

#include <llvm/Support/MemoryBuffer.h>

#include <map>
#include <memory>
#include <string>

// An editor's buffers stand in for their files, in this process and in the workers that it starts.

namespace crl {

/// Takes each text by the file's real path. The file need not exist.
void setOpenBuffers(std::map<std::string, std::string> texts);

/// Null if the disk has the file's present text.
const std::string* openBufferOf(const std::string& path);

/// The bytes of a file that the user may be editing, with a NUL after them.
llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> readBytes(const std::string& path);

}  // namespace crl
