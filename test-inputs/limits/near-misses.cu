// Each is one step from a kernel that is proved, and rests on a value that no witness can name.

__global__ void cap_one_too_late(const int* in, int* matches, int n) {
  int found = 0;
  for (int i = 0; i < n; ++i) {
    if (found <= 4 && in[i] == threadIdx.x) matches[threadIdx.x * 4 + found++] = i;
  }
}

__global__ void two_slots_a_step(const int* in, int* matches) {
  int found = 0;
  for (int i = 0; i < 100; ++i) {
    if (in[i] != threadIdx.x) continue;
    matches[threadIdx.x * 100 + found] = i;
    found += 2;
  }
}

__global__ void rank_of_those_who_did_not_vote(const float* in, float* out) {
  const unsigned keepers = __ballot_sync(0xffffffff, in[threadIdx.x] > 0);
  out[threadIdx.x / 32 * 32 + __popc(keepers & ((1U << threadIdx.x % 32) - 1))] = threadIdx.x;
}

__global__ void ranks_of_two_warps(const float* in, float* out) {
  const bool keeps = in[threadIdx.x] > 0;
  const unsigned keepers = __ballot_sync(0xffffffff, keeps);
  if (keeps) out[__popc(keepers & ((1U << threadIdx.x % 32) - 1))] = threadIdx.x;
}

__global__ void column_that_leaves_its_row(const int* columns, int* counts) {
  counts[threadIdx.x * 20 + columns[threadIdx.x]] += 1;
}

__global__ void bits_that_collide(int* out) {
  out[(threadIdx.x ^ threadIdx.x >> 1) & (threadIdx.x * 5 | 31)] = threadIdx.x;
}
