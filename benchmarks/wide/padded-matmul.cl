// A tiled matrix product whose tiles have a spare column against bank conflicts, which is never written.
#define TILE 16

kernel void padded_matmul(global const float *a, global const float *b, global float *c, int n) {
    local float tile_a[TILE][TILE + 1];
    local float tile_b[TILE][TILE + 1];
    int lx = get_local_id(0), ly = get_local_id(1);
    int col = get_global_id(0), row = get_global_id(1);
    float sum = 0.0f;
    for (int base = 0; base < n; base += TILE) {
        tile_a[ly][lx] = a[row * n + base + lx];
        tile_b[ly][lx] = b[(base + ly) * n + col];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            sum += tile_a[ly][k] * tile_b[k][lx];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + col] = sum;
}
