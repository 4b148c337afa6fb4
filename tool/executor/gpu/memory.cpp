#include "executor/gpu/memory.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/xxhash.h>

#include <cmath>
#include <cstring>

#include "executor/gpu/limits.h"

namespace crl::executor {
namespace {

void copyScalar(void* to, const void* from, unsigned size) {
  // With a constant size it is one instruction.
  size == 4 ? std::memcpy(to, from, 4) : std::memcpy(to, from, size);
}

Taint taintOf(const Taint* words, std::size_t offset, unsigned size) {
  return words[offset / 4] | words[(offset + size - 1) / 4];
}

/// A store of part of a word leaves the taint of the rest.
void setTaint(Taint* words, std::size_t offset, unsigned size, Taint taint) {
  const bool isWhole = size % 4 == 0 && offset % 4 == 0;
  for (std::size_t word = offset / 4; word <= (offset + size - 1) / 4; ++word)
    words[word] = isWhole ? taint : words[word] | taint;
}

/// Data is a thread's own if the thread's id chooses where it is read, whoever stored it there.
Taint asSeenThrough(Taint stored, Taint via) {
  Taint taint = (stored & ~(kThreadId | kThreadData)) | (via & (kImplicit | kThreadId | kBlockId));
  if ((stored & kData) == 0) return taint;
  if ((via & kThreadId) != 0) taint |= kThreadData;
  return (via & kBlockId) != 0 || (stored & kThreadData) != 0 ? taint | kBlockData : taint;
}

}  // namespace

Memory::Memory(const LaunchPlan& plan) : contents_(plan.contents), buffers_(kFirstBuffer) {
  for (const Buffer& buffer : plan.buffers) {
    const Address base = allocate(buffer.name, buffer.element);
    for (const Piece& piece : buffer.contents) store(base + piece.offset, piece.size, piece.value);
  }
}

Address Memory::allocate(std::string name, const TypeLayout* element) {
  if (buffers_.size() >= limits::kBuffers) return 0;
  buffers_.push_back({std::move(name), element});
  return baseOf(buffers_.size() - 1);
}

std::vector<std::string> Memory::bufferNames() const {
  std::vector<std::string> names;
  for (const Region& buffer : buffers_) names.push_back(buffer.name);
  return names;
}

std::uint64_t Memory::inventScalar(Address address, std::int64_t index,
                                   const TypeLayout::Field& field) {
  if (field.kind == ScalarKind::Pointer) {
    // Links between nodes of one type are as equal as the numbers in their places would be.
    const bool isLink =
        field.pointee != nullptr && field.pointee == buffers_[regionOf(address)].element;
    const Address place =
        isLink ? address + (inventScalar(address, index, {}) - index) * field.pointee->size
               : address;
    Address& target = pointers_[place];
    if (target == 0)
      target = allocate(
          buffers_[regionOf(address)].name + "[" + std::to_string(index) + "]" + field.name,
          field.pointee);
    return target;
  }
  const std::array key{address, contents_.seed};
  const std::uint64_t random =
      llvm::xxh3_64bits({reinterpret_cast<const std::uint8_t*>(key.data()), sizeof key});
  const std::int64_t rank = (index & (limits::kSortedPeriod - 1)) + (contents_.seed != 0 ? 1 : 0);
  if (field.kind == ScalarKind::Integer || field.kind == ScalarKind::Boolean) {
    const std::uint64_t number = std::array<std::uint64_t, 3>{
        random % (std::abs(contents_.scale) + 1), static_cast<std::uint64_t>(contents_.scale),
        static_cast<std::uint64_t>(rank * contents_.scale)}[contents_.kind];
    if (field.kind == ScalarKind::Boolean)
      return contents_.kind == MemoryFill::kEqual ? number != 0 : number % 2;
    return field.most >= 0 ? number % (field.most + 1) : number;
  }
  // Most of the random ones lie between 0 and 1, as weights and coordinates do.
  // Equal ones are blank where the integers are: 0, or what masks an entry.
  const double common = contents_.scale < 0 ? -HUGE_VAL : contents_.scale == 0 ? 0.0 : 1.0;
  const double real = std::array{static_cast<double>(random % 1024) / 768 - 0.125, common,
                                 rank * 0.25}[contents_.kind];
  return encode(real, formatOf(field.kind));
}

std::uint64_t Memory::invent(Address address, unsigned size, ScalarKind kind) {
  const TypeLayout* element = buffers_[regionOf(address)].element;
  const std::int64_t offset = offsetOf(address);
  const bool isUntyped = element == nullptr || element->fields.empty() ||
                         (element->size == 1 && size > 1) ||
                         (element->fields.size() == 1 && kind == ScalarKind::Pointer &&
                          element->fields[0].kind != kind);
  // Clang loads a `__half` as an integer, and raw bytes in pairs are seldom anything else.
  if (isUntyped && size == 2 && contents_.scale < 0) kind = ScalarKind::Half;
  if (isUntyped) return inventScalar(address, offset / size, {.kind = kind});
  std::uint64_t bits = 0;
  for (std::int64_t done = 0; done < size;) {
    const std::int64_t index = llvm::divideFloorSigned(offset + done, element->size);
    const std::int64_t within = offset + done - index * element->size;
    const auto field = llvm::partition_point(
        element->fields, [&](const TypeLayout::Field& f) { return f.offset + f.size <= within; });
    if (field == element->fields.end() || field->offset > within) {
      ++done;
      continue;
    }
    const std::int64_t skipped = within - field->offset;
    bits |= lowBits(inventScalar(address + done - skipped, index, *field), field->size * 8) >>
            skipped * 8 << done * 8;
    done += field->size - skipped;
  }
  return bits;
}

Word Memory::load(Address address, unsigned size, ScalarKind kind, Taint via) {
  const unsigned offset = address % kPageBytes;
  if (const unsigned room = kPageBytes - offset; size > room) {
    const Word low = load(address, room, kind, via);
    const Word high = load(address + room, size - room, kind, via);
    return {low.bits | high.bits << room * 8, low.taint | high.taint};
  }
  const bool isShared = regionOf(address) == kShared;
  const Page* page =
      buffers_[regionOf(address)].isWritten ? pages_.lookup(address / kPageBytes) : nullptr;
  const std::uint64_t written = page != nullptr ? lowBits(page->written >> offset, size) : 0;
  Word word;
  if (written == lowBits(~0ULL, size)) {
    copyScalar(&word.bits, &page->bytes[offset], size);
  } else {
    word = isShared ? Word{0, kVague} : Word{lowBits(invent(address, size, kind), size * 8), kData};
    // A table's entry leads to a buffer of its own, whatever its bits are.
    if (!isShared && size == sizeof(Address) && isBuffer(word.bits)) {
      const TypeLayout* element = buffers_[regionOf(address)].element;
      if (element == nullptr || element != buffers_[regionOf(word.bits)].element)
        return {word.bits, via & ~kPointer};
    }
    for (unsigned i = 0; written >> i != 0; ++i) {
      if ((written >> i & 1) != 0)
        reinterpret_cast<std::uint8_t*>(&word.bits)[i] = page->bytes[offset + i];
    }
  }
  if (written != 0) word.taint |= taintOf(page->taints.data(), offset, size);
  return {word.bits, asSeenThrough(word.taint, via)};
}

Word Memory::fetch(Word texel, std::uint64_t column, ScalarKind kind) {
  return {lowBits(inventScalar(texel.bits, static_cast<std::int64_t>(column), {.kind = kind}), 32),
          asSeenThrough(kData, texel.taint)};
}

void Memory::store(Address address, unsigned size, Word value) {
  const unsigned offset = address % kPageBytes;
  if (const unsigned room = kPageBytes - offset; size > room) {
    store(address, room, value);
    return store(address + room, size - room, {value.bits >> room * 8, value.taint});
  }
  buffers_[regionOf(address)].isWritten = true;
  Page*& page = pages_[address / kPageBytes];
  if (page == nullptr) page = &storage_.emplace_back();
  copyScalar(&page->bytes[offset], &value.bits, size);
  page->written |= lowBits(~0ULL, size) << offset;
  setTaint(page->taints.data(), offset, size, value.taint);
}

bool Memory::isWritten(Address address) const {
  const Page* page = pages_.lookup(address / kPageBytes);
  return page != nullptr && (page->written >> address % kPageBytes & 1) != 0;
}

Address Stack::allocate(std::uint64_t size) {
  constexpr std::size_t kAlignment = 16;
  const std::size_t start = bytes_.size();
  if (size > limits::kStackBytes - start) return 0;
  resize(llvm::alignTo(start + size, kAlignment));
  return baseOf(kLocal) + start;
}

void Stack::resize(std::size_t size) {
  bytes_.resize(size);
  taints_.resize(size / 4);
}

Word Stack::load(Address address, unsigned size) const {
  Word word{0, taintOf(taints_.data(), offsetOf(address), size)};
  copyScalar(&word.bits, &bytes_[offsetOf(address)], size);
  return word;
}

void Stack::store(Address address, unsigned size, Word value) {
  copyScalar(&bytes_[offsetOf(address)], &value.bits, size);
  setTaint(taints_.data(), offsetOf(address), size, value.taint);
}

}  // namespace crl::executor
