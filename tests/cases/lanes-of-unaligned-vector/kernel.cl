kernel void lengths(global const float* stream, global float* result, int header)
{
    global const float2* points = (global const float2*)(stream + header);
    int i = get_global_id(0);
    result[i] = hypot(points[i].x, points[i].y);
}
