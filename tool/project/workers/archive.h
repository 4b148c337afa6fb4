#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

// Turns plain structs into bytes and back, for workers and the cache. Fields are found by
// reflection, so a new one cannot be forgotten. Only the build that wrote the bytes reads them.

namespace crl::archive {

struct AnyField {
  template <typename T>
  operator T() const;
};

template <typename T, typename... Fields>
constexpr std::size_t fieldCount() {
  if constexpr (requires { T{Fields{}..., AnyField{}}; }) {
    return fieldCount<T, Fields..., AnyField>();
  } else {
    return sizeof...(Fields);
  }
}

template <typename T>
auto fieldsOf(T& value) {
  constexpr std::size_t count = fieldCount<std::remove_const_t<T>>();
  static_assert(count >= 1 && count <= 17);
#define CRL_FIELDS(n, ...)        \
  if constexpr (count == (n)) {   \
    auto& [__VA_ARGS__] = value;  \
    return std::tie(__VA_ARGS__); \
  }
  CRL_FIELDS(1, a)
  CRL_FIELDS(2, a, b)
  CRL_FIELDS(3, a, b, c)
  CRL_FIELDS(4, a, b, c, d)
  CRL_FIELDS(5, a, b, c, d, e)
  CRL_FIELDS(6, a, b, c, d, e, f)
  CRL_FIELDS(7, a, b, c, d, e, f, g)
  CRL_FIELDS(8, a, b, c, d, e, f, g, h)
  CRL_FIELDS(9, a, b, c, d, e, f, g, h, i)
  CRL_FIELDS(10, a, b, c, d, e, f, g, h, i, j)
  CRL_FIELDS(11, a, b, c, d, e, f, g, h, i, j, k)
  CRL_FIELDS(12, a, b, c, d, e, f, g, h, i, j, k, l)
  CRL_FIELDS(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
  CRL_FIELDS(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
  CRL_FIELDS(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
  CRL_FIELDS(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
  CRL_FIELDS(17, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q)
#undef CRL_FIELDS
}

template <typename T>
concept Optional = requires(T value) { value.has_value(); };
template <typename T>
concept Container = requires(T value) { value.clear(); };
template <typename T>
concept TupleLike = requires { std::tuple_size<T>::value; };

template <typename T>
void write(std::string& bytes, const T& value) {
  if constexpr (std::is_scalar_v<T>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (Optional<T>) {
    write(bytes, value.has_value());
    if (value) write(bytes, *value);
  } else if constexpr (std::is_same_v<T, std::string>) {
    write(bytes, value.size());
    bytes += value;
  } else if constexpr (Container<T>) {
    write(bytes, value.size());
    for (const auto& item : value) write(bytes, item);
  } else if constexpr (TupleLike<T>) {
    std::apply([&](const auto&... field) { (write(bytes, field), ...); }, value);
  } else {
    write(bytes, fieldsOf(value));
  }
}

/// Takes a value off the front of `bytes`. False if they run out.
template <typename T>
bool read(llvm::StringRef& bytes, T& value) {
  if constexpr (std::is_scalar_v<T>) {
    if (bytes.size() < sizeof value) return false;
    std::memcpy(&value, bytes.bytes_begin(), sizeof value);
    bytes = bytes.drop_front(sizeof value);
    return true;
  } else if constexpr (Optional<T>) {
    bool present = false;
    return read(bytes, present) && (!present || read(bytes, value.emplace()));
  } else if constexpr (Container<T>) {
    std::size_t size = 0;
    if (!read(bytes, size) || size > bytes.size()) return false;
    if constexpr (std::is_same_v<T, std::string>) {
      value = bytes.take_front(size);
      bytes = bytes.drop_front(size);
    } else {
      for (; size > 0; --size) {
        typename T::value_type item{};
        if (!read(bytes, item)) return false;
        value.insert(value.end(), std::move(item));
      }
    }
    return true;
  } else if constexpr (TupleLike<T>) {
    return std::apply([&](auto&... field) { return (read(bytes, field) && ...); }, value);
  } else {
    auto fields = fieldsOf(value);
    return read(bytes, fields);
  }
}

/// Calls `visit` on each `Part` that lies anywhere within `value`.
template <typename Part, typename T, typename Visit>
void forEach(T& value, const Visit& visit) {
  if constexpr (std::is_same_v<T, Part>) {
    visit(value);
  } else if constexpr (std::is_scalar_v<T> || std::is_convertible_v<T, std::string>) {
    return;
  } else if constexpr (Optional<T>) {
    if (value) forEach<Part>(*value, visit);
  } else if constexpr (Container<T>) {
    for (auto& item : value) forEach<Part>(item, visit);
  } else if constexpr (TupleLike<T>) {
    std::apply([&](auto&... field) { (forEach<Part>(field, visit), ...); }, value);
  } else {
    auto fields = fieldsOf(value);
    forEach<Part>(fields, visit);
  }
}

template <typename... T>
std::string bytesOf(const T&... values) {
  std::string bytes;
  (write(bytes, values), ...);
  return bytes;
}

}  // namespace crl::archive
