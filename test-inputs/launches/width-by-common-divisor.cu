#include <numeric>

// The widest vector that divides the row is chosen, so none runs into the next row.
template <int Width>
__global__ void fill(float* out, int columns) {
  for (int x = threadIdx.x * Width; x < columns; x += 64 * Width) {
    for (int i = 0; i < Width; ++i) out[blockIdx.x * columns + x + i] = x;
  }
}

// A vector of 8 is taken for rows that only hold whole ones of 4.
__global__ void fillTooWide(float* out, int columns) {
  for (int x = threadIdx.x * 8; x < columns; x += 64 * 8) {
    for (int i = 0; i < 8; ++i) out[blockIdx.x * columns + x + i] = x;  // expect: word-width-safe
  }
}

void run(float* out, int rows, int columns) {
  const int width = std::gcd(4, columns);
  if (width == 4) fill<4><<<rows, 64>>>(out, columns);
  if (width == 2) fill<2><<<rows, 64>>>(out, columns);
  if (std::gcd(columns, 8) == 4) fillTooWide<<<rows, 64>>>(out, columns);
}
