// Texture references, which CUDA 12 removed. Included only where the code declares one, since
// `texture` is a common name.
#pragma once
#pragma clang system_header

#if CUDA_VERSION >= 12000
struct textureReference {
  int normalized;
  cudaTextureFilterMode filterMode;
  cudaTextureAddressMode addressMode[3];
  cudaChannelFormatDesc channelDesc;
  int sRGB;
};

template <class T, int Type = 1, cudaTextureReadMode Mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture : textureReference {};

template <class T, int Type = 1>
struct __attribute__((device_builtin_surface_type)) surface {};

namespace __cuda_race_lint {
template <class T>
__device__ auto normalised(T, long) -> float;
template <class T>
__device__ auto normalised(T v, int)
    -> std::conditional_t<sizeof(T) == 4 * sizeof v.x, float4, float2>;
template <class T, cudaTextureReadMode Mode>
using Texel = std::conditional_t<Mode == cudaReadModeElementType, T, decltype(normalised(T(), 0))>;
}  // namespace __cuda_race_lint

#define CUDA_RACE_LINT_FETCH(name)                                             \
  template <class T, int Type, cudaTextureReadMode Mode, class... Coordinates> \
  __device__ __cuda_race_lint::Texel<T, Mode> name(texture<T, Type, Mode>, Coordinates...);
CUDA_RACE_LINT_FETCH(tex1Dfetch)
CUDA_RACE_LINT_FETCH(tex1D)
CUDA_RACE_LINT_FETCH(tex2D)
CUDA_RACE_LINT_FETCH(tex3D)
CUDA_RACE_LINT_FETCH(tex1DLayered)
CUDA_RACE_LINT_FETCH(tex2DLayered)
CUDA_RACE_LINT_FETCH(texCubemap)
#undef CUDA_RACE_LINT_FETCH

template <class... Arguments>
cudaError_t cudaBindTexture(Arguments&&...);
template <class... Arguments>
cudaError_t cudaBindTexture2D(Arguments&&...);
template <class... Arguments>
cudaError_t cudaBindTextureToArray(Arguments&&...);
template <class... Arguments>
cudaError_t cudaBindSurfaceToArray(Arguments&&...);
template <class... Arguments>
cudaError_t cudaUnbindTexture(Arguments&&...);
#endif
