// A batch-norm request, as the C++ adapters see it.
#pragma once

#include <cmath>

#include "worker.hpp"

// BatchNorm holds the parameters that every adapter branches on.
struct BatchNorm : Request {
  explicit BatchNorm(const Request& request) : Request(request) {}

  const int n = integer("n"), c = integer("c"), h = integer("h"), w = integer("w");
  const int block = integer("block");
  const float epsilon = real("epsilon");
  const bool bf16 = word("type") == "bf16";
  const bool backward = word("direction") == "backward";
  const bool inference = word("direction") == "inference";
  const bool relu = word("fusion") != "plain";
  const bool residual = word("fusion") == "relu+residual";

  // invstd_of converts each channel's variance to 1/sqrt(variance + epsilon).
  Tensor invstd_of(Tensor variance) const {
    const Tensor invstd = scratch(variance.bytes);
    for (int i = 0; i < c; i++) invstd.floats()[i] = 1 / std::sqrt(variance.floats()[i] + epsilon);
    return invstd;
  }

  // variance_of is the inverse of invstd_of.
  Tensor variance_of(Tensor invstd) const {
    const Tensor variance = scratch(invstd.bytes);
    for (int i = 0; i < c; i++) variance.floats()[i] = std::pow(invstd.floats()[i], -2.0f) - epsilon;
    return variance;
  }
};
