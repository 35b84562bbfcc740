#pragma once

#include "compiler/passes/passes.h"

namespace gridsan::compiler {

/// PTX's address spaces.
enum GpuSpace : unsigned { gpu_generic = 0, gpu_global = 1, gpu_shared = 3 };

/// An empty kernel with the parameters of abi/gpu_parameters.h.
llvm::Function& create_gpu_entry(llvm::Module& module, const abi::Kernel& info);

/// Gives each of a kernel's objects real memory. Everything is emitted at the builder's insertion point.
class GpuObjects {
public:
    GpuObjects(Builder& builder, llvm::Function& entry, const abi::Kernel& info, const abi::KernelCode& code);

    /// These take an object operand, which need not be constant.
    llvm::Value* start(llvm::Value* object) const;
    llvm::Value* size(llvm::Value* object) const;
    llvm::Value* address(llvm::Value* object) const;
    llvm::Value* space(llvm::Value* object) const;
    llvm::Value* image_field(llvm::Value* object, std::uint64_t field) const;

    /// The escaped object that an address lies in or nearest to; 0 for one near null.
    llvm::Value* decode(llvm::Value* address) const;

private:
    struct Placed {
        llvm::Value* start;
        llvm::Value* size;
        llvm::Value* image_layout = nullptr;
    };

    llvm::Value* choose(llvm::Value* object, llvm::function_ref<llvm::Value*(std::uint32_t)> value_of) const;
    llvm::Value* place_variable(const abi::Object& object, llvm::Module& module) const;

    Builder& builder_;
    const abi::KernelCode& code_;
    std::vector<Placed> objects_;
};

} // namespace gridsan::compiler
