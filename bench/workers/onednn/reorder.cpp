// oneDNN's reorder, between layouts and as a transpose.
#include "onednn.hpp"
#include "transpose.hpp"

namespace {

using dnnl::memory;
using tag = memory::format_tag;

const std::map<std::string, memory::data_type> kTypes = {
    {"f32", memory::data_type::f32},
    {"bf16", memory::data_type::bf16},
    {"u8", memory::data_type::u8},
};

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
  const memory::data_type type = kTypes.at(request.word("type"));
  return reorder(request, {shape, type, from->second}, {shape, type, to->second});
}

std::vector<Way> prepare_transpose(const Request& request) {
  const Transpose t(request);
  const auto type = kTypes.find(t.type);
  if (t.in_place() || type == kTypes.end()) return {};
  const memory::dims shape = {t.rows, t.cols}, by_rows = {t.src_stride, 1}, by_columns = {1, t.dst_stride};
  return reorder(request, {shape, type->second, by_rows}, {shape, type->second, by_columns});
}

const Registration reorders("reorder", prepare_reorder), transposes("transpose", prepare_transpose);

}  // namespace
