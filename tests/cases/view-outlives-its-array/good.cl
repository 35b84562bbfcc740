typedef struct { float taps[3]; int count; } Window;

Window window_at(global const float *signal, int i)
{
    Window window = {{signal[i], signal[i + 1], signal[i + 2]}, 3};
    return window;
}

kernel void smooth(global const float *signal, global float *to)
{
    int i = get_global_id(0);
    Window window = window_at(signal, i);
    float sum = 0;
    for (int k = 0; k < window.count; k++)
        sum += window.taps[k];
    to[i] = sum / window.count;
}
