kernel void normalise(global float* weights, global float* total, float scale)
{
    int i = get_global_id(0);
    weights[i] *= scale;
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (i == 0)
        for (int k = 0; k < get_global_size(0); k++)
            *total += weights[k];
}
