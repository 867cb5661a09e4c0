#define CL_TARGET_OPENCL_VERSION 120
#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct { cl_mem memory; size_t size, capacity; } Buffer;
typedef struct { const char *name; double *value; } Setting;

extern const char *kernel_lines[];
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

static void fail(const char *format, ...){
    va_list values;
    va_start(values, format);
    fprintf(stderr, "error: ");
    vfprintf(stderr, format, values);
    fprintf(stderr, "\n");
    va_end(values);
    exit(1);
}

static void check(cl_int status, const char *action){
    if (status != CL_SUCCESS) fail("OpenCL error %d while %s.", status, action);
}

static void *allocate(size_t size){
    void *memory = calloc(size + 1, 1);
    if (!memory) fail("Out of memory.");
    return memory;
}

// The arithmetic of sizes, written out so that there is no maths library to link.
static double less(double a, double b){ return a < b; }
static double choose(double condition, double yes, double no){ return condition ? yes : no; }
static double lesser(double a, double b){ return b < a ? b : a; }
static double greater(double a, double b){ return b > a ? b : a; }

static double round_down(double x){
    const double whole = x > -9e15 && x < 9e15 ? (double)(int64_t)x : x;
    return whole > x ? whole - 1 : whole;
}

static double round_up(double x){ return -round_down(-x); }

static double square_root(double x){
    if (!(x > 0)) return x == 0 ? 0 : (x - x) / (x - x);
    double root = greater(x, 1);
    while ((root + x / root) / 2 < root) root = (root + x / root) / 2;
    return root;
}

// To base 2, a bit at a time.
static double logarithm(double x){
    if (!(x > 0 && x < 1e308)) return x == 0 ? -1 / x : x > 0 ? x : square_root(x);
    double result = 0;
    for (; x >= 2; x /= 2) result++;
    for (; x < 1; x *= 2) result--;
    for (double bit = 0.5; bit > 1e-17; bit /= 2){
        x *= x;
        if (x >= 2){ x /= 2; result += bit; }
    }
    return result;
}

static double power(double base, double exponent){
    if (exponent < 0) return 1 / power(base, -exponent);
    double result = 1, factor = base, fraction = exponent - round_down(exponent);
    for (uint64_t whole = lesser(exponent, 1e18); whole > 0; whole /= 2, factor *= factor)
        if (whole % 2) result *= factor;
    for (factor = base; fraction > 0; fraction -= round_down(fraction)){
        factor = square_root(factor);
        fraction *= 2;
        if (fraction >= 1) result *= factor;
    }
    return result;
}

static size_t count_of(double x){
    if (!(x < 9e15)) fail("A size came out as %g.", x);
    return (size_t)greater(0, round_up(x));
}

// Takes the device of that number, or else the first GPU, or else the first of any kind. Says if it is no CPU.
static int open_device(int wanted, int only_list){
    cl_platform_id platforms[16];
    cl_device_id devices[64];
    cl_uint platform_count = 0, count = 0;
    clGetPlatformIDs(16, platforms, &platform_count);
    for (cl_uint i = 0; i < platform_count && i < 16 && count < 64; i++){
        cl_uint found = 0;
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 64 - count, devices + count, &found) == CL_SUCCESS)
            count = lesser(64, count + found);
    }
    cl_device_type type;
    for (int i = 0; i < (int)count; i++){
        char name[256] = "";
        clGetDeviceInfo(devices[i], CL_DEVICE_NAME, sizeof name, name, NULL);
        clGetDeviceInfo(devices[i], CL_DEVICE_TYPE, sizeof type, &type, NULL);
        if (only_list) printf("%d  %s\n", i, name);
        if (wanted < 0 && (type & CL_DEVICE_TYPE_GPU)) wanted = i;
    }
    if (count == 0) fail("There is no OpenCL device. Install a driver.");
    if (only_list) exit(0);
    if (wanted >= (int)count) fail("There is no device %d; --devices lists them.", wanted);
    device = devices[wanted < 0 ? 0 : wanted];

    cl_int status;
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "opening the device");
    queue = clCreateCommandQueue(context, device, 0, &status);
    check(status, "opening the device");
    clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    return !(type & CL_DEVICE_TYPE_CPU);
}

static cl_program build(const char *format, ...){
    char options[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(options, sizeof options, format, values);
    va_end(values);

    cl_int status;
    cl_uint line_count = 0;
    while (kernel_lines[line_count]) line_count++;
    cl_program program = clCreateProgramWithSource(context, line_count, kernel_lines, NULL, &status);
    check(status, "loading the kernels");
    if (clBuildProgram(program, 1, &device, options, NULL, NULL) == CL_SUCCESS) return program;
    size_t size = 0;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *text = allocate(size);
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, text, NULL);
    fail("The kernels did not build:\n%s", text);
    return NULL;
}

// Copies as much as both hold.
static void copy(Buffer *to, const Buffer *from){
    const size_t size = lesser(to->size, from->size);
    if (size > 0) check(clEnqueueCopyBuffer(queue, from->memory, to->memory, 0, 0, size, 0, NULL, NULL), "copying");
}

// Keeps what the buffer holds.
static void resize(Buffer *buffer, double byte_length){
    const size_t size = count_of(byte_length);
    if (!buffer->memory || size > buffer->capacity){
        cl_int status;
        Buffer larger = {NULL, size, greater(size, 16)};
        larger.memory = clCreateBuffer(context, CL_MEM_READ_WRITE, larger.capacity, NULL, &status);
        check(status, "making a buffer");
        copy(&larger, buffer);
        if (buffer->memory) clReleaseMemObject(buffer->memory);
        *buffer = larger;
    }
    buffer->size = size;
}

static void swap(Buffer *a, Buffer *b){
    const Buffer held = *a;
    *a = *b;
    *b = held;
}

// Fills a buffer with what the last frame kept for it, or with its initial contents.
static void recall(Buffer *buffer, Buffer *kept, const Buffer *initial){
    if (!kept->memory || kept->size != buffer->size){
        resize(kept, buffer->size);
        copy(kept, initial);
    }
    copy(buffer, kept);
}

static void load(Buffer *buffer, const char *path){
    FILE *file = fopen(path, "rb");
    void *bytes = allocate(buffer->size);
    if (!file || fread(bytes, 1, buffer->size, file) != buffer->size)
        fail("Cannot read %zu bytes from %s, which must lie in the current folder.", buffer->size, path);
    if (buffer->size > 0)
        check(clEnqueueWriteBuffer(queue, buffer->memory, CL_TRUE, 0, buffer->size, bytes, 0, NULL, NULL), "uploading");
    fclose(file);
    free(bytes);
}

// The caller frees the result. What lies past the buffer's end reads as zeros.
static void *fetch(const Buffer *buffer, size_t size){
    void *bytes = allocate(size);
    size = lesser(size, buffer->size);
    if (size > 0) check(clEnqueueReadBuffer(queue, buffer->memory, CL_TRUE, 0, size, bytes, 0, NULL, NULL), "reading back");
    return bytes;
}

static double measure(const Buffer *buffer, size_t word){
    int32_t *words = fetch(buffer, 4 * word + 4);
    const double value = words[word];
    free(words);
    return value;
}

// The launch that is being put together.
static cl_kernel current;
static cl_uint argument_count;
static cl_mem tables[256];

static void begin_kernel(cl_program program, const char *name){
    cl_int status;
    current = clCreateKernel(program, name, &status);
    check(status, "finding a kernel");
    argument_count = 0;
}

static void pass(size_t size, const void *value){
    check(clSetKernelArg(current, argument_count++, size, value), "passing an argument");
}

static void pass_buffer(const Buffer *buffer){ pass(sizeof(cl_mem), &buffer->memory); }

// The numbers as 32-bit words: a float for each 'f' of `types`, and an int for each 'i'. The caller frees them.
static void *pack(const char *types, const double *numbers){
    union { float f; int32_t i; } *words = allocate(4 * strlen(types) + 4);
    for (size_t i = 0; types[i]; i++){
        if (types[i] == 'f') words[i].f = (float)numbers[i];
        else words[i].i = (int32_t)(int64_t)numbers[i];
    }
    return words;
}

static void pass_struct(const char *types, const double *numbers){
    void *words = pack(types, numbers);
    pass(4 * strlen(types), words);
    free(words);
}

static void pass_float(double x){ pass_struct("f", &x); }
static void pass_int(double x){ pass_struct("i", &x); }

static void pass_table(const char *types, const double *numbers){
    cl_int status;
    void *words = pack(types, numbers);
    cl_mem *table = &tables[argument_count];
    if (*table) clReleaseMemObject(*table);
    *table = clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, 4 * strlen(types) + 4, words, &status);
    check(status, "making a table");
    pass(sizeof(cl_mem), table);
    free(words);
}

// A padded kernel checks its own bounds, so its work is rounded up to whole groups.
enum { PADDED = 1, EXACT_GROUPS = 2 };

static void launch(cl_uint dimensions, const double *items, const double *group, int flags){
    size_t global[3], local[3], required[3] = {0}, room = 1, total = 1;
    clGetKernelWorkGroupInfo(current, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof room, &room, NULL);
    clGetKernelWorkGroupInfo(current, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required, NULL);
    for (cl_uint axis = 0; axis < dimensions; axis++){
        global[axis] = count_of(items[axis]);
        local[axis] = required[0] ? required[axis] : group ? count_of(greater(1, group[axis])) : 1;
        if (!required[0] && !(flags & EXACT_GROUPS)){
            while (local[axis] > room || (!(flags & PADDED) && global[axis] % local[axis])) local[axis]--;
            room /= local[axis];
        }
        if (flags & PADDED) global[axis] = (global[axis] + local[axis] - 1) / local[axis] * local[axis];
        total *= global[axis];
    }
    const size_t *groups = group || required[0] ? local : NULL;
    if (total > 0) check(clEnqueueNDRangeKernel(queue, current, dimensions, NULL, global, groups, 0, NULL, NULL), "launching");
    clReleaseKernel(current);
}

static void print_values(const char *name, const Buffer *buffer, char type, size_t count){
    union { float f; int32_t i; } *words = fetch(buffer, 4 * count);
    printf("%s =", name);
    for (size_t i = 0; i < count; i++){
        if (type == 'f') printf(" %.9g", words[i].f);
        else printf(" %d", words[i].i);
    }
    printf("\n");
    free(words);
}

static void put_word(unsigned char *bytes, uint32_t word){
    for (int i = 0; i < 4; i++) bytes[i] = word >> (24 - 8 * i);
}

// `chunk` is the four letters of its type, and then `size` bytes.
static void write_chunk(FILE *file, const unsigned char *chunk, size_t size){
    unsigned char word[4];
    uint32_t crc = ~0u;
    for (size_t i = 0; i < size + 4; i++){
        crc ^= chunk[i];
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320u : 0);
    }
    put_word(word, size);
    fwrite(word, 1, 4, file);
    fwrite(chunk, 1, size + 4, file);
    put_word(word, ~crc);
    fwrite(word, 1, 4, file);
}

// A PNG without compression: its rows lie in stored deflate blocks.
static void write_png(const char *path, const Buffer *picture, size_t width, size_t height){
    unsigned char *pixels = fetch(picture, 4 * width * height);
    FILE *file = fopen(path, "wb");
    if (!file) fail("Cannot write %s.", path);
    unsigned char header[] = "IHDRwwwwhhhh\x08\x06\0\0\0", end[] = "IDAT\x01\0\0\xff\xffssss";
    put_word(header + 4, width);
    put_word(header + 8, height);
    fwrite("\x89PNG\r\n\x1a\n", 1, 8, file);
    write_chunk(file, header, 13);
    write_chunk(file, (const unsigned char *)"IDAT\x78\x01", 2);

    static unsigned char block[9 + 65535] = "IDAT";
    const size_t stride = 4 * width + 1;
    uint32_t sum = 1, sum_of_sums = 0;
    for (size_t done = 0; done < stride * height;){
        const size_t size = lesser(65535, stride * height - done);
        for (size_t i = 0; i < size; i++, done++){
            // Each row begins with a zero, for no filter.
            block[9 + i] = done % stride ? pixels[done - done / stride - 1] : 0;
            sum = (sum + block[9 + i]) % 65521;
            sum_of_sums = (sum_of_sums + sum) % 65521;
        }
        memcpy(block + 5, (unsigned char[]){size, size >> 8, ~size, ~size >> 8}, 4);
        write_chunk(file, block, 5 + size);
    }
    put_word(end + 9, sum_of_sums << 16 | sum);
    write_chunk(file, end, 9);
    write_chunk(file, (const unsigned char *)"IEND", 0);
    if (ferror(file) | fclose(file)) fail("Cannot write %s.", path);
    free(pixels);
}
