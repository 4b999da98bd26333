// A transpose request, as the C++ adapters read it.
#pragma once

#include "worker.hpp"

// A Transpose has a row-major src of rows × cols. Its strides count elements.
struct Transpose {
  explicit Transpose(const Request& r)
      : type(r.word("type")),
        size(r.integer("size")),
        rows(r.integer("rows")),
        cols(r.integer("cols")),
        src_stride(r.integer("src_stride")),
        dst_stride(r.integer("dst_stride")),
        src(r.tensor("src")),
        dst(r.tensor("dst")) {}

  bool in_place() const { return src.data == dst.data; }

  std::string type;
  int size;  // of an element, in bytes
  int rows, cols, src_stride, dst_stride;
  Tensor src, dst;
};
