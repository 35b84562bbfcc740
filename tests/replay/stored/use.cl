#include <place.h>

global int calls;

kernel void use(global int* data, global int* gone, read_only image2d_t image, sampler_t sampler, int raw)
{
    data[place() + calls + read_imageui(image, sampler, (int2)0).x + raw + data[0] + get_global_id(0)] = 0;
}
