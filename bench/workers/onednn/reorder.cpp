// oneDNN's reorder, between layouts and as a transpose.
#include "onednn.hpp"
#include "transpose.hpp"

namespace {

using dnnl::memory;
using tag = memory::format_tag;

// oneDNN has no blocks of 64 channels.
const std::map<std::string, tag> kLayouts = {
    {"nchw", tag::nchw},      {"nhwc", tag::nhwc},      {"block8", tag::aBcd8b},
    {"block16", tag::aBcd16b}, {"block32", tag::aBcd32b},
};

std::vector<Way> reorder(const Request& request, const memory::desc& from, const memory::desc& to) {
  const bool allow_empty = true;
  const dnnl::reorder::primitive_desc descriptor(engine(), from, engine(), to, {}, allow_empty);
  if (!descriptor) return {};
  const Arguments arguments = {{DNNL_ARG_FROM, request.tensor("src")}, {DNNL_ARG_TO, request.tensor("dst")}};
  return {{descriptor.impl_info_str(), Step(descriptor, arguments)}};
}

std::vector<Way> prepare_reorder(const Request& request) {
  const auto from = kLayouts.find(request.word("from")), to = kLayouts.find(request.word("to"));
  if (from == kLayouts.end() || to == kLayouts.end()) return {};
  const memory::dims shape = {request.integer("n"), request.integer("c"), request.integer("h"), request.integer("w")};
  const memory::data_type type = data_type(request.word("type"));
  return reorder(request, {shape, type, from->second}, {shape, type, to->second});
}

std::vector<Way> prepare_transpose(const Request& request) {
  const Transpose t(request);
  if (t.in_place() || t.type == "f64") return {};
  const memory::data_type type = data_type(t.type);
  const memory::dims shape = {t.rows, t.cols}, by_rows = {t.src_stride, 1}, by_columns = {1, t.dst_stride};
  return reorder(request, {shape, type, by_rows}, {shape, type, by_columns});
}

const Registration reorders("reorder", prepare_reorder), transposes("transpose", prepare_transpose);

}  // namespace
