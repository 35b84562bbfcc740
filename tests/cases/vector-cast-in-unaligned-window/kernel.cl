kernel void quad_sums(global const float* samples, global float* sums)
{
    int i = get_global_id(0);
    float4 quad = ((global const float4*)samples)[i];
    sums[i] = quad.x + quad.y + quad.z + quad.w;
}
