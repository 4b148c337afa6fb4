#pragma once

#include <llvm/ADT/DenseMap.h>

#include <deque>

#include "executor/gpu/plan.h"

namespace crl::executor {

/// Shared and global memory. What has not been written is invented, as a function of its address.
class Memory {
 public:
  explicit Memory(const LaunchPlan& plan);

  /// At most 8 bytes. `via` is the taint of the address.
  Word load(Address address, unsigned size, ScalarKind kind, Taint via);
  void store(Address address, unsigned size, Word value);
  /// A texture is invented as a buffer is, and has the same contents throughout a run.
  Word fetch(Word texel, std::uint64_t column, ScalarKind kind);
  bool isWritten(Address address) const;
  /// Returns its address.
  Address allocate(std::string name, const TypeLayout* element);
  bool isBuffer(Address address) const {
    return regionOf(address) >= kFirstBuffer && regionOf(address) < buffers_.size();
  }
  std::vector<std::string> bufferNames() const;

 private:
  static constexpr unsigned kPageBytes = 64;
  struct Page {
    std::array<std::uint8_t, kPageBytes> bytes{};
    std::array<Taint, kPageBytes / 4> taints{};
    std::uint64_t written = 0;  ///< A bit for each byte.
  };

  std::uint64_t invent(Address address, unsigned size, ScalarKind kind);
  std::uint64_t inventScalar(Address address, std::int64_t index, const TypeLayout::Field& field);

  MemoryFill contents_;
  struct Region {
    std::string name;
    const TypeLayout* element = nullptr;
    bool isWritten = false;
  };
  std::vector<Region> buffers_;
  std::deque<Page> storage_;
  llvm::DenseMap<Address, Page*> pages_;
  llvm::DenseMap<Address, Address> pointers_;  ///< The invented ones, by where they are stored.
};

/// A thread's own variables.
class Stack {
 public:
  /// 0 if there is no room.
  Address allocate(std::uint64_t size);
  std::size_t size() const { return bytes_.size(); }
  void resize(std::size_t size);
  bool holds(Address address, std::uint64_t size) const {
    const auto offset = static_cast<std::uint64_t>(offsetOf(address));
    return offset <= bytes_.size() && size <= bytes_.size() - offset;
  }
  Word load(Address address, unsigned size) const;
  void store(Address address, unsigned size, Word value);

 private:
  std::vector<std::uint8_t> bytes_;
  std::vector<Taint> taints_;  ///< For each four bytes.
};

}  // namespace crl::executor
