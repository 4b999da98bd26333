// The machine's limit for work bound by arithmetic: independent chains of
// multiply-adds that never leave the registers.
#include <immintrin.h>
#include <omp.h>

#include "worker.hpp"

namespace {

#if defined(__AVX512BW__)
using Vector = __m512;
#else
using Vector = __m256;
#endif

constexpr long kLanes = sizeof(Vector) / 4;
// Enough to hide the latency, and few enough for AVX2's registers.
constexpr int kChains = 12;

// Each sequence adds kProducts products to every lane of a sum.
struct FusedMultiplyAdd {
  static constexpr const char* kName = "vfmadd231ps";
  static constexpr long kProducts = 1;
  static void step(Vector& sum, Vector a, Vector b) { asm volatile("vfmadd231ps %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b)); }
};

#if defined(__AVX512VNNI__)
struct ExactBytes {
  static constexpr const char* kName = "vpdpbusd";
  static constexpr long kProducts = 4;
  static void step(Vector& sum, Vector a, Vector b) { asm volatile("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b)); }
};
#else
struct ExactBytes {
  static constexpr const char* kName = "vpmaddwd+vpaddd";
  static constexpr long kProducts = 2;
  static void step(Vector& sum, Vector a, Vector b) {
    Vector pairs;
    asm volatile("vpmaddwd %3, %2, %1; vpaddd %1, %0, %0" : "+v"(sum), "=&v"(pairs) : "v"(a), "v"(b));
  }
};
#endif

template <typename Sequence>
void run(long rounds) {
  const Vector a = Vector{} + 0.7f, b = Vector{} + 1.3f;
  Vector sums[kChains] = {};
  for (long i = 0; i < rounds; i++) {
#pragma GCC unroll 12
    for (int chain = 0; chain < kChains; chain++) Sequence::step(sums[chain], a, b);
  }
}

template <typename Sequence>
Way way(long operations) {
  const long rounds = operations / (2 * Sequence::kProducts * kLanes * kChains * omp_get_max_threads());
  return {Sequence::kName, [=] {
#pragma omp parallel
            run<Sequence>(rounds);
          }};
}

std::vector<Way> prepare(const Request& request) {
  const long operations = request.integer("operations");
  return {request.flag("integer") ? way<ExactBytes>(operations) : way<FusedMultiplyAdd>(operations)};
}

const Registration registration("peak", prepare);

}  // namespace
