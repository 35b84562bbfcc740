#include "opencl/api/answer.h"
#include "opencl/api/entry.h"
#include "opencl/objects/sampler.h"

using namespace gridsan;
using namespace gridsan::opencl;

cl_sampler clCreateSampler(cl_context context, cl_bool normalized, cl_addressing_mode addressing, cl_filter_mode filter,
                           cl_int* errcode_ret) {
    return enter_creating(__func__, errcode_ret, [&] {
        return std::make_shared<Sampler>(Context::from(context), Sampler::Modes{normalized, addressing, filter})
            ->hand_out();
    });
}

cl_sampler clCreateSamplerWithProperties(cl_context context, const cl_sampler_properties* list, cl_int* errcode_ret) {
    return enter_creating(__func__, errcode_ret, [&] {
        auto properties = copy_properties(list);
        Sampler::Modes modes;
        for (std::size_t i = 0; i + 1 < properties.size(); i += 2) {
            switch (properties[i]) {
            case CL_SAMPLER_NORMALIZED_COORDS: modes.normalized = properties[i + 1]; break;
            case CL_SAMPLER_ADDRESSING_MODE: modes.addressing = properties[i + 1]; break;
            case CL_SAMPLER_FILTER_MODE: modes.filter = properties[i + 1]; break;
            default: refuse(CL_INVALID_VALUE, fmt::format("the device has no sampler property {:#x}", properties[i]));
            }
        }
        const auto sampler = std::make_shared<Sampler>(Context::from(context), modes);
        sampler->properties = std::move(properties);
        return sampler->hand_out();
    });
}

cl_int clRetainSampler(cl_sampler sampler) {
    return retain_entry<Sampler>(__func__, sampler);
}

cl_int clReleaseSampler(cl_sampler sampler) {
    return release_entry<Sampler>(__func__, sampler);
}

cl_int clGetSamplerInfo(cl_sampler handle, cl_sampler_info name, size_t capacity, void* value, size_t* size_ret) {
    return enter(__func__, [&] {
        const Sampler& sampler = Sampler::from(handle);
        const Answer answer{capacity, value, size_ret};
        switch (name) {
        case CL_SAMPLER_REFERENCE_COUNT: return answer.is<cl_uint>(sampler.references());
        case CL_SAMPLER_CONTEXT: return answer.is<cl_context>(sampler.context->handle());
        case CL_SAMPLER_NORMALIZED_COORDS: return answer.is<cl_bool>(sampler.modes.normalized);
        case CL_SAMPLER_ADDRESSING_MODE: return answer.is<cl_addressing_mode>(sampler.modes.addressing);
        case CL_SAMPLER_FILTER_MODE: return answer.is<cl_filter_mode>(sampler.modes.filter);
        case CL_SAMPLER_PROPERTIES: return answer.is_list(sampler.properties);
        default: Answer::is_unknown();
        }
    });
}
