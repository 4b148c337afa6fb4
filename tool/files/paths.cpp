#include "files/paths.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <filesystem>

namespace crl {

std::string absolutePath(llvm::StringRef path, llvm::StringRef directory) {
  llvm::SmallString<256> result(path);
  llvm::sys::path::make_absolute(directory.empty() ? realPath(".") : directory, result);
  llvm::sys::path::remove_dots(result);
  return std::string(result);
}

std::string relativePath(const std::string& path, const std::string& directory) {
  return std::filesystem::path(path).lexically_proximate(directory);
}

std::string realPath(const std::string& path) {
  std::error_code error;
  const std::filesystem::path absolute = std::filesystem::absolute(path, error);
  const std::filesystem::path real = std::filesystem::weakly_canonical(absolute, error);
  return error ? absolute : real;
}

llvm::SmallVector<llvm::StringRef> componentsOf(llvm::StringRef path) {
  llvm::SmallVector<llvm::StringRef> components;
  path.split(components, '/', -1, /*KeepEmpty=*/false);
  return components;
}

bool isWithin(llvm::StringRef path, llvm::StringRef directory) {
  return path.consume_front(directory.rtrim('/')) && (path.empty() || path.front() == '/');
}

std::size_t sharedDepth(llvm::StringRef a, llvm::StringRef b) {
  return std::count(a.begin(), std::ranges::mismatch(a, b).in1, '/');
}

std::string displayPath(llvm::StringRef path) {
  const std::string here = realPath(".");
  if (!isWithin(path, here)) return path.str();
  return path == here ? "." : path.drop_front(here.size()).ltrim('/').str();
}

}  // namespace crl
