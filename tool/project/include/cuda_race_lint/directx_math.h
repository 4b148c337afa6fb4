// A stand-in for the storage types of DirectXMath, of which kernels fill Direct3D's buffers. That
// header comes only with Windows. Layouts are the real ones.
#pragma once
#pragma clang system_header

namespace DirectX {

#define CRL_STORAGE_TYPES(Name, Scalar) \
  struct Name##2 { Scalar x, y; };      \
  struct Name##3 { Scalar x, y, z; };   \
  struct Name##4 { Scalar x, y, z, w; };

CRL_STORAGE_TYPES(XMFLOAT, float)
CRL_STORAGE_TYPES(XMINT, int)
CRL_STORAGE_TYPES(XMUINT, unsigned)
#undef CRL_STORAGE_TYPES

}  // namespace DirectX
