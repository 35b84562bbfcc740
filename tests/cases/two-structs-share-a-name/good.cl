void write_pair(global int* to)
{
    struct Entry { int a, b; } entry;
    entry.a = 1;
    entry.b = 2;
    *(global struct Entry*)to = entry;
}

kernel void entries(global int* out)
{
    write_pair(out);
    struct Entry { char a; int b; } entry;
    entry.a = 1;
    entry.b = 2;
    *(global struct Entry*)(out + 2) = entry;
}
