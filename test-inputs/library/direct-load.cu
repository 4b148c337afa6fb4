// A direct load or store leaves its TempStorage alone, so other data may share the bytes.
#include <cub/block/block_load.cuh>
#include <cub/block/block_store.cuh>

template <class Item>
__global__ void pass_left(const Item* in, Item* out) {
  using Load = cub::BlockLoad<Item, 128, 1, cub::BLOCK_LOAD_DIRECT>;
  using Store = cub::BlockStore<Item, 128, 1, cub::BLOCK_STORE_DIRECT>;
  extern __shared__ char bytes[];
  auto& for_load = reinterpret_cast<typename Load::TempStorage&>(bytes);
  auto& for_store = reinterpret_cast<typename Store::TempStorage&>(bytes);
  Item* edge = reinterpret_cast<Item*>(bytes);
  if (threadIdx.x == 0) edge[0] = in[128];
  Item items[1];
  Load(for_load).Load(in, items, 128);
  __syncthreads();
  if (threadIdx.x == 127) items[0] = edge[0];
  Store(for_store).Store(out, items);
}

void run(const uint4* in, uint4* out) { pass_left<<<1, 128, 16>>>(in, out); }
