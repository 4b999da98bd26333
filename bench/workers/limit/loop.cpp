// The machine's limit for work bound by memory: vector loops that move the
// data and compute next to nothing.
#include <immintrin.h>
#include <omp.h>

#include <cstring>
#include <stdexcept>

#include "worker.hpp"

namespace {

#if defined(__AVX512F__)
using Vector = __m512i;
void stream(Vector* to, Vector v) { _mm512_stream_si512(to, v); }
#elif defined(__AVX2__)
using Vector = __m256i;
void stream(Vector* to, Vector v) { _mm256_stream_si256(to, v); }
#else
#error "the limit needs a processor with AVX2"
#endif

// A step of a loop covers whole cache lines. The last may run past a tensor's
// end, into the rest of a page that the driver leaves unused.
constexpr size_t kStepBytes = 256;
constexpr size_t kStepVectors = kStepBytes / sizeof(Vector);

// A Pass walks tensors of one size side by side.
struct Pass {
  std::vector<Tensor> reads, writes;

  size_t steps() const { return ((reads.empty() ? writes : reads).at(0).bytes + kStepBytes - 1) / kStepBytes; }
};

// A Loop makes the steps of a pass from begin to end.
using Loop = void (*)(const Pass&, size_t begin, size_t end);

template <int Reads, int Writes, bool Streaming>
void vector_loop(const Pass& pass, size_t begin, size_t end) {
  const Vector* from[Reads + 1];
  Vector* to[Writes + 1];
  for (int r = 0; r < Reads; r++) from[r] = reinterpret_cast<Vector*>(pass.reads[r].data);
  for (int w = 0; w < Writes; w++) to[w] = reinterpret_cast<Vector*>(pass.writes[w].data);
  for (size_t step = begin; step < end; step++) {
#pragma GCC unroll 8
    for (size_t k = 0; k < kStepVectors; k++) {
      const size_t i = step * kStepVectors + k;
      Vector v = {};
#pragma GCC unroll 8
      for (int r = 0; r < Reads; r++) v ^= from[r][i];
      // Keeps unused loads alive, and keeps a copy from becoming memcpy.
      asm volatile("" : "+v"(v));
#pragma GCC unroll 8
      for (int w = 0; w < Writes; w++) {
        if (Streaming) {
          stream(to[w] + i, v);
        } else {
          to[w][i] = v;
        }
      }
    }
  }
  if (Streaming) _mm_sfence();
}

void memcpy_loop(const Pass& pass, size_t begin, size_t end) {
  const size_t offset = begin * kStepBytes;
  std::memcpy(pass.writes[0].data + offset, pass.reads[0].data + offset, (end - begin) * kStepBytes);
}

// any_vector_loop runs the loop compiled for the pass's number of tensors.
template <bool Streaming, int Reads = 4, int Writes = 3>
void any_vector_loop(const Pass& pass, size_t begin, size_t end) {
  if constexpr (Reads > 0) {
    if (pass.reads.size() < Reads) return any_vector_loop<Streaming, Reads - 1, Writes>(pass, begin, end);
  }
  if constexpr (Writes > 0) {
    if (pass.writes.size() < Writes) return any_vector_loop<Streaming, Reads, Writes - 1>(pass, begin, end);
  }
  if (pass.reads.size() > Reads || pass.writes.size() > Writes) throw std::runtime_error("too many tensors in a pass");
  vector_loop<Reads, Writes, Streaming>(pass, begin, end);
}

void run_share(Loop loop, const std::vector<Pass>& passes, size_t thread, size_t threads) {
  for (const Pass& pass : passes) loop(pass, pass.steps() * thread / threads, pass.steps() * (thread + 1) / threads);
}

std::vector<Way> prepare(const Request& request) {
  std::vector<Pass> passes;
  for (long i = 0; i < request.integer("passes"); i++) {
    passes.push_back({request.tensors("reads" + std::to_string(i)), request.tensors("writes" + std::to_string(i))});
  }
  std::map<std::string, Loop> loops = {{"ordinary", any_vector_loop<false>}, {"streaming", any_vector_loop<true>}};
  if (passes.size() == 1 && passes[0].reads.size() == 1 && passes[0].writes.size() == 1) loops["memcpy"] = memcpy_loop;

  std::vector<Way> ways;
  for (const auto& named : loops) {
    const Loop loop = named.second;
    // A small job is faster on one thread, and a kernel is free to use one.
    ways.push_back({named.first, [=] { run_share(loop, passes, 0, 1); }});
    if (omp_get_max_threads() == 1) continue;
    ways.push_back({named.first + ",threaded", [=] {
#pragma omp parallel
                      run_share(loop, passes, omp_get_thread_num(), omp_get_num_threads());
                    }});
  }
  return ways;
}

const Registration registration("loop", prepare);

}  // namespace

std::string version() { return "limit, " + std::to_string(8 * sizeof(Vector)) + "-bit vectors"; }
