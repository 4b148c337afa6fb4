#pragma once

#include <llvm/Support/raw_ostream.h>

#include <chrono>
#include <string>

namespace crl {

/// Counts finished files on standard error, and erases itself. A quick run never shows it.
class ProgressBar {
 public:
  explicit ProgressBar(bool isWanted) : isWanted_(isWanted) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() {
    if (isShown_) llvm::errs() << "\r\x1b[K";
  }

  void expect(std::size_t files) { total_ += files; }

  void advance() {
    ++done_;
    const auto now = std::chrono::steady_clock::now();
    if (!isWanted_ || now - lastDrawn_ < kRedrawInterval) return;
    lastDrawn_ = now;
    isShown_ = true;
    const std::size_t filled = kWidth * done_ / total_;
    llvm::errs() << "\r[" + std::string(filled, '#') + std::string(kWidth - filled, '-') + "] " +
                        std::to_string(done_) + "/" + std::to_string(total_) + " files\x1b[K";
  }

 private:
  static constexpr std::size_t kWidth = 30;
  /// Cached files finish faster than a terminal draws.
  static constexpr std::chrono::milliseconds kRedrawInterval{100};

  bool isWanted_;
  bool isShown_ = false;
  std::size_t total_ = 0;
  std::size_t done_ = 0;
  std::chrono::steady_clock::time_point lastDrawn_ = std::chrono::steady_clock::now();
};

}  // namespace crl
