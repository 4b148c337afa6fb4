#pragma once

#include <llvm/Support/raw_ostream.h>

#include <chrono>
#include <string>

namespace crl {

/// Counts finished files on standard error, and erases itself. A quick run never shows it.
class ProgressBar {
 public:
  explicit ProgressBar(bool isWanted) : isWanted(isWanted) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() {
    if (isShown) llvm::errs() << "\r\x1b[K";
  }

  void expect(std::size_t files) { total += files; }

  void advance() {
    ++done;
    const auto now = std::chrono::steady_clock::now();
    if (!isWanted || now - lastDrawn < std::chrono::milliseconds(100)) return;
    lastDrawn = now;
    isShown = true;
    const std::size_t filled = kWidth * done / total;
    llvm::errs() << "\r[" + std::string(filled, '#') + std::string(kWidth - filled, '-') + "] " +
                        std::to_string(done) + "/" + std::to_string(total) + " files\x1b[K";
  }

 private:
  static constexpr std::size_t kWidth = 30;

  bool isWanted;
  bool isShown = false;
  std::size_t total = 0;
  std::size_t done = 0;
  std::chrono::steady_clock::time_point lastDrawn = std::chrono::steady_clock::now();
};

}  // namespace crl
