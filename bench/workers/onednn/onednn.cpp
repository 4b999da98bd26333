#include "onednn.hpp"

#include <dnnl_debug.h>

const dnnl::engine& engine() {
  static const dnnl::engine cpu(dnnl::engine::kind::cpu, 0);
  return cpu;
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
