// What SLEEF and libmvec share: each exports functions on one vector, and
// leaves the loop over an array to its caller.
#pragma once

#include <dlfcn.h>

#include <stdexcept>

#include "worker.hpp"

#if defined(__AVX512F__)
constexpr size_t kLanes = 16;
#elif defined(__AVX2__)
constexpr size_t kLanes = 8;
#else
#error "the vector math libraries need a processor with AVX2"
#endif

// Floats is one vector, at any address that suits a float.
typedef float Floats __attribute__((vector_size(kLanes * sizeof(float)), aligned(alignof(float))));

// open_library loads a shared library. Looking its functions up by name needs
// no list of them, and lets an older version lack some.
inline void* open_library(const char* name) {
  void* library = dlopen(name, RTLD_NOW);
  if (!library) throw std::runtime_error(dlerror());
  return library;
}

// for_each_vector returns a call that sets each vector of dst to compute(its index).
template <typename Compute>
std::function<void()> for_each_vector(Tensor dst, Compute compute) {
  if (dst.count() < kLanes) throw std::runtime_error("the array is shorter than a vector");
  return [=] {
    float* const to = dst.floats();
    const size_t last = dst.count() - kLanes;
    for (size_t i = 0; i < last; i += kLanes) *reinterpret_cast<Floats*>(to + i) = compute(i);
    // Overlapping the vector before is the cheapest tail.
    *reinterpret_cast<Floats*>(to + last) = compute(last);
  };
}

// map_function returns a call that applies a library's function to an elementwise request.
inline std::function<void()> map_function(void* function, const Request& request) {
  const std::vector<Tensor> inputs = request.tensors("inputs");
  const float *x = inputs.front().floats(), *y = inputs.back().floats();
  const auto load = [](const float* from) { return *reinterpret_cast<const Floats*>(from); };
  if (inputs.size() == 1) {
    const auto f = reinterpret_cast<Floats (*)(Floats)>(function);
    return for_each_vector(request.tensor("dst"), [=](size_t i) { return f(load(x + i)); });
  }
  const auto f = reinterpret_cast<Floats (*)(Floats, Floats)>(function);
  return for_each_vector(request.tensor("dst"), [=](size_t i) { return f(load(x + i), load(y + i)); });
}
