// Each index is in range only if the moves keep what they overlap.
kernel void shift(global int* out)
{
    int up[64], down[64];
    for (int i = 0; i < 64; i++)
        up[i] = down[i] = i;
    __builtin_memmove(up + 1, up, 63 * sizeof(int));
    __builtin_memmove(down, down + 1, 63 * sizeof(int));
    out[up[63] - 62] = out[down[0] - 1];
}
