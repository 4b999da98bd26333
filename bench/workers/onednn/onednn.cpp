#include "onednn.hpp"

#include <dnnl_debug.h>

const dnnl::engine& engine() {
  static const dnnl::engine cpu(dnnl::engine::kind::cpu, 0);
  return cpu;
}

dnnl::memory::data_type data_type(const std::string& name) {
  using type = dnnl::memory::data_type;
  static const std::map<std::string, type> by_name = {
      {"f32", type::f32}, {"bf16", type::bf16}, {"u8", type::u8}, {"i8", type::s8}, {"i32", type::s32},
  };
  return by_name.at(name);
}

Step::Step(const dnnl::primitive_desc_base& descriptor, const Arguments& arguments) : primitive_(descriptor.get()) {
  for (const auto& [number, tensor] : arguments) {
    memories_.emplace_back(descriptor.query_md(dnnl::query::exec_arg_md, number), engine(), tensor.data);
    arguments_.push_back({number, memories_.back().get()});
  }
}

void Step::operator()() const {
  // An OpenMP stream is synchronous. The C call spares the wrapper's allocations.
  static const dnnl::stream stream(engine());
  dnnl::error::wrap_c_api(dnnl_primitive_execute(primitive_.get(), stream.get(), arguments_.size(), arguments_.data()),
                          "could not execute a primitive");
}

std::function<void()> in_order(const std::vector<Step>& steps) {
  return [steps] {
    for (const Step& step : steps) step();
  };
}

std::string version() {
  const dnnl_version_t* v = dnnl_version();
  return "oneDNN " + std::to_string(v->major) + "." + std::to_string(v->minor) + "." + std::to_string(v->patch) + ", " +
         dnnl_cpu_isa2str(dnnl_get_effective_cpu_isa());
}
