#pragma once

#include "opencl/objects/context.h"
#include "opencl/runtime_terms.h"

namespace gridsan::opencl {

class Sampler : public ObjectOf<Sampler, cl_sampler> {
public:
    static constexpr ObjectKind object_kind{"sampler", CL_INVALID_SAMPLER};

    struct Modes {
        cl_bool normalized = CL_TRUE;
        cl_addressing_mode addressing = CL_ADDRESS_CLAMP;
        cl_filter_mode filter = CL_FILTER_NEAREST;
    };

    Sampler(Context& owner, const Modes& given) : context(owner.shared()), modes(given) {
        require(modes.normalized <= CL_TRUE, CL_INVALID_VALUE, "`normalized_coords` is neither CL_TRUE nor CL_FALSE");
        require(modes.addressing >= CL_ADDRESS_NONE && modes.addressing <= CL_ADDRESS_MIRRORED_REPEAT, CL_INVALID_VALUE,
                "{:#x} is no addressing mode", modes.addressing);
        require(modes.filter == CL_FILTER_NEAREST || modes.filter == CL_FILTER_LINEAR, CL_INVALID_VALUE,
                "{:#x} is no filter mode", modes.filter);
    }

    [[nodiscard]] std::uint32_t kernel_flags() const {
        return sampler_flags(modes.normalized, modes.addressing, modes.filter);
    }

    const std::shared_ptr<Context> context;
    const Modes modes;
    std::vector<cl_sampler_properties> properties;
};

} // namespace gridsan::opencl
