#include "files/open_buffers.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "files/paths.h"

namespace crl {
namespace {

std::map<std::string, std::string> buffers;

}  // namespace

void setOpenBuffers(std::map<std::string, std::string> texts) { buffers = std::move(texts); }

const std::string* openBufferOf(const std::string& path) {
  if (buffers.empty()) return nullptr;
  // A parse asks about thousands of paths, and resolving each would show.
  const auto hasSameName = [&](const std::string& open) {
    return llvm::sys::path::filename(open) == llvm::sys::path::filename(path);
  };
  if (llvm::none_of(llvm::make_first_range(buffers), hasSameName) &&
      !llvm::sys::fs::is_symlink_file(path)) {
    return nullptr;
  }
  const auto found = buffers.find(realPath(path));
  return found == buffers.end() ? nullptr : &found->second;
}

llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> readBytes(const std::string& path) {
  if (const std::string* text = openBufferOf(path))
    return llvm::MemoryBuffer::getMemBuffer(*text, path);
  // Not mapped, since a file that is cut short meanwhile would end the process.
  return llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/true,
                                     /*IsVolatile=*/true);
}

}  // namespace crl
