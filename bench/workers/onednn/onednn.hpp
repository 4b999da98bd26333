// What the oneDNN adapters share.
#pragma once

#include <dnnl.hpp>

#include "worker.hpp"

// engine returns the CPU engine.
const dnnl::engine& engine();

// data_type returns the element type that a request names.
dnnl::memory::data_type data_type(const std::string& name);

// Arguments maps a primitive's DNNL_ARG_ numbers to tensors.
using Arguments = std::map<int, Tensor>;

// A Step is a primitive with its arguments bound, so that a call only executes it.
class Step {
 public:
  Step(const dnnl::primitive_desc_base& descriptor, const Arguments& arguments);
  void operator()() const;

 private:
  dnnl::primitive primitive_;
  std::vector<dnnl::memory> memories_;
  std::vector<dnnl_exec_arg_t> arguments_;
};

// in_order returns a call that runs the steps.
std::function<void()> in_order(const std::vector<Step>& steps);
