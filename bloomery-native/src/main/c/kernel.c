/*
 * Batch lookups and puts for Bloomery's Bloom filters, on x86-64. The bits are those of docs/file-format.md.
 *
 * Every layout runs the same loop, walk(): it locates a group of keys, prefetches the cache lines of the group before,
 * and visits the group from AHEAD keys earlier. A layout with several lines or probes for a key takes a round for each,
 * and a lookup goes on only with the keys that have passed so far. The compiler makes a copy of the loop for each
 * layout and instruction set.
 *
 * Keys are copied in and answers out. Pinning the Java arrays would hold up the garbage collector, which on Java 17
 * can give other threads a false OutOfMemoryError. Every hash leads to an address inside the filter, so no key can
 * cause a stray access. Writers hold locks on the Java side. Readers need none, because bits only turn on.
 */
#include <immintrin.h>
#include <jni.h>
#include <stdbool.h>
#include <stdint.h>

#define JAVA(name) JNICALL Java_dev_bloomery_jni_Library_##name
#define AVX2 __attribute__((target("avx2,bmi2")))
#define AVX512 __attribute__((target("avx2,bmi2,avx512f,avx512dq")))

enum {
    GROUP = 16,
    AHEAD = 48,
    RING = 64,
    /* Keys copied in at a time. The JVM promises native code 80 KiB of stack, and a chunk takes about 26. */
    CHUNK = 2048,
    /* A filter of up to 256 KiB is taken to be in the L2 cache, where prefetching only costs time. */
    CACHED_LINES = 4096,
    PIECE_SHIFT = 30,
    MAX_PIECES = 16,
};

/* The codes of the layouts in a file. */
enum { LINES = 1, CLASSIC = 2, TWO_WORDS = 5 };

static const uint64_t GOLDEN = 0x9E3779B97F4A7C15;
static const uint64_t XXH3_PRIME = 0x9FB21C651E98DF25;

/* The array of longs that JniBatches makes, field for field. */
struct filter {
    uint64_t vector_bits, layout, rounds, lines, sections, pieces;
    uint64_t addresses[MAX_PIECES];
};

/* One pass over the keys of a chunk. In round 0, long keys are still to be hashed, with the mask. */
struct round {
    const struct filter *filter;
    uint64_t number, lines, sections, section_lines, slice_bits, mask, origin;
    bool unhashed;
};

/* For each of GROUP keys, finds the place of its line or word, in bytes from the origin, and what the visit needs. */
typedef void locate_fn(const struct round *round, uint64_t *keys, uint64_t *places, uint64_t *patterns);

/* Tests or sets a key's bits at that address. A test returns a 1 bit for each word that passes. */
typedef uint8_t visit_fn(uint64_t address, const uint64_t *pattern);

/* As Mixing.scale, Mixing.remix and LongHash.hash in the core. */

static inline uint64_t scale(uint64_t value, uint64_t range) {
    return (uint64_t) ((unsigned __int128) (value & ~(uint64_t) 1) * range >> 64);
}

static inline uint64_t remix(uint64_t hash, uint64_t n) {
    uint64_t x = hash + n * GOLDEN;
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
    x = (x ^ x >> 27) * 0x94D049BB133111EB;
    return x ^ x >> 31;
}

static inline uint64_t rotate(uint64_t x, int left) {
    return x << left | x >> (64 - left);
}

/* Replaces a key by its hash, unless it is one. */
static inline uint64_t hash_of(const struct round *round, uint64_t *key) {
    if (round->unhashed) {
        uint64_t x = rotate(*key, 32) ^ round->mask;
        x = (x ^ rotate(x, 49) ^ rotate(x, 24)) * XXH3_PRIME;
        x = (x ^ ((x >> 35) + 8)) * XXH3_PRIME;
        *key = x ^ x >> 28;
    }
    return *key;
}

/* The cache-line layout */

typedef uint64_t lanes_256 __attribute__((vector_size(32), may_alias));
typedef uint64_t lanes_512 __attribute__((vector_size(64), may_alias));

/* AVX2 has no 64-bit multiplication. This takes one instruction less than the compiler's own. */
AVX2 static inline lanes_256 times(lanes_256 x, uint64_t factor) {
    __m256i cross = _mm256_mullo_epi32((__m256i) x, _mm256_set1_epi64x((long long) rotate(factor, 32)));
    __m256i high = _mm256_slli_epi64(_mm256_add_epi32(cross, _mm256_shuffle_epi32(cross, 0xB1)), 32);
    return (lanes_256) _mm256_mul_epu32((__m256i) x, _mm256_set1_epi64x((long long) factor)) + (lanes_256) high;
}

AVX2 static inline void first_lines_256(
        const struct round *round, uint64_t *keys, uint64_t *places, uint64_t *patterns) {
    lanes_256 *hashes = (lanes_256 *) keys;
    __m256i lines = _mm256_set1_epi64x((long long) round->lines);
    __m256i by_24 = _mm256_setr_epi64x(0x0403020100070605, 0x0C0B0A09080F0E0D, 0x0403020100070605, 0x0C0B0A09080F0E0D);
    for (size_t i = 0; round->unhashed && i < GROUP / 4; i++) {
        lanes_256 x = (lanes_256) _mm256_shuffle_epi32((__m256i) hashes[i], 0xB1) ^ round->mask;
        x = times(x ^ (x << 49 | x >> 15) ^ (lanes_256) _mm256_shuffle_epi8((__m256i) x, by_24), XXH3_PRIME);
        x = times(x ^ ((x >> 35) + 8), XXH3_PRIME);
        hashes[i] = x ^ x >> 28;
    }
    for (size_t i = 0; i < GROUP / 4; i++) {
        lanes_256 high = (lanes_256) _mm256_mul_epu32((__m256i) (hashes[i] >> 32), lines);
        lanes_256 low = (lanes_256) _mm256_mul_epu32((__m256i) (hashes[i] & ~(uint64_t) 1), lines);
        ((lanes_256 *) places)[i] = round->origin + ((high + (low >> 32)) >> 32 << 6);
        ((lanes_256 *) patterns)[i] = times(hashes[i], GOLDEN);
    }
}

AVX512 static inline void first_lines_512(
        const struct round *round, uint64_t *keys, uint64_t *places, uint64_t *patterns) {
    lanes_512 *hashes = (lanes_512 *) keys;
    __m512i lines = _mm512_set1_epi64((long long) round->lines);
    for (size_t i = 0; round->unhashed && i < GROUP / 8; i++) {
        lanes_512 x = (lanes_512) _mm512_rol_epi64((__m512i) hashes[i], 32) ^ round->mask;
        x = (x ^ (lanes_512) (_mm512_rol_epi64((__m512i) x, 49) ^ _mm512_rol_epi64((__m512i) x, 24))) * XXH3_PRIME;
        x = (x ^ ((x >> 35) + 8)) * XXH3_PRIME;
        hashes[i] = x ^ x >> 28;
    }
    for (size_t i = 0; i < GROUP / 8; i++) {
        lanes_512 high = (lanes_512) _mm512_mul_epu32((__m512i) (hashes[i] >> 32), lines);
        lanes_512 low = (lanes_512) _mm512_mul_epu32((__m512i) (hashes[i] & ~(uint64_t) 1), lines);
        ((lanes_512 *) places)[i] = round->origin + ((high + (low >> 32)) >> 32 << 6);
        ((lanes_512 *) patterns)[i] = hashes[i] * GOLDEN;
    }
}

static inline void later_lines(const struct round *round, uint64_t *keys, uint64_t *places, uint64_t *patterns) {
    for (size_t i = 0; i < GROUP; i++) {
        uint64_t source = remix(keys[i], round->number);
        uint64_t section = scale(keys[i], round->sections);
        places[i] = round->origin + (section * round->section_lines + scale(source, round->section_lines)) * 64;
        patterns[i] = source * GOLDEN;
    }
}

/* A rotation takes its count modulo 64, so the bits above each 6-bit number need no mask. */
AVX512 static inline __m512i line_bits(const uint64_t *pattern) {
    __m512i shifts = _mm512_setr_epi64(58, 52, 46, 40, 34, 28, 22, 16);
    return _mm512_rolv_epi64(_mm512_set1_epi64(1), _mm512_srlv_epi64(_mm512_set1_epi64((long long) *pattern), shifts));
}

AVX512 static inline uint8_t test_line_512(uint64_t address, const uint64_t *pattern) {
    return _mm512_test_epi64_mask(line_bits(pattern), *(const __m512i *) address);
}

AVX512 static inline uint8_t set_line_512(uint64_t address, const uint64_t *pattern) {
    *(__m512i *) address |= line_bits(pattern);
    return 0;
}

AVX2 static inline __m256i half_line_bits(const uint64_t *pattern, int shift) {
    __m256i shifts = _mm256_setr_epi64x(shift, shift - 6, shift - 12, shift - 18);
    __m256i numbers = _mm256_srlv_epi64(_mm256_set1_epi64x((long long) *pattern), shifts) & _mm256_set1_epi64x(63);
    return _mm256_sllv_epi64(_mm256_set1_epi64x(1), numbers);
}

/* Shifts each word's bit into the sign. */
AVX2 static inline uint8_t test_line_256(uint64_t address, const uint64_t *pattern) {
    const __m256i *line = (const __m256i *) address;
    __m256i all = _mm256_set1_epi64x((long long) *pattern), top = _mm256_set1_epi64x(63);
    __m256i low = _mm256_sllv_epi64(line[0], ~_mm256_srlv_epi64(all, _mm256_setr_epi64x(58, 52, 46, 40)) & top);
    __m256i high = _mm256_sllv_epi64(line[1], ~_mm256_srlv_epi64(all, _mm256_setr_epi64x(34, 28, 22, 16)) & top);
    return (uint8_t) _mm256_movemask_pd((__m256d) (low & high));
}

AVX2 static inline uint8_t set_line_256(uint64_t address, const uint64_t *pattern) {
    __m256i *line = (__m256i *) address;
    line[0] |= half_line_bits(pattern, 58);
    line[1] |= half_line_bits(pattern, 34);
    return 0;
}

/* The classic layout */

static inline void probes(const struct round *round, uint64_t *keys, uint64_t *places, uint64_t *patterns) {
    for (size_t i = 0; i < GROUP; i++) {
        uint64_t hash = hash_of(round, &keys[i]);
        uint64_t slice = scale(hash, round->sections) * round->section_lines * 512 + round->number * round->slice_bits;
        uint64_t position = slice + scale(remix(hash, round->number + 1), round->slice_bits);
        places[i] = round->origin + position / 64 * 8;
        patterns[i] = (uint64_t) 1 << position % 64;
    }
}

static inline uint8_t test_word(uint64_t address, const uint64_t *bits) {
    return (~*(const uint64_t *) address & *bits) == 0;
}

static inline uint8_t set_word(uint64_t address, const uint64_t *bits) {
    *(uint64_t *) address |= *bits;
    return 0;
}

/* The two-word layout */

/* A copy of the core's Masks, made once when the library is loaded. */
static uint64_t masks[1024];

static inline void first_words(const struct round *round, uint64_t *keys, uint64_t *places, uint64_t *sources) {
    for (size_t i = 0; i < GROUP; i++) {
        uint64_t hash = hash_of(round, &keys[i]);
        sources[i] = hash ^ hash >> 28 ^ hash >> 56;
        places[i] = round->origin + ((sources[i] >> 28) * round->lines >> 33) * 8;
    }
}

static inline uint8_t both_words(uint64_t first, uint64_t source, visit_fn *visit) {
    uint64_t second = first ^ (4 | source % 4) * 8;
    return visit(first, &masks[(source >> 2) % 1024]) & visit(second, &masks[(source >> 12) % 1024]);
}

static inline uint8_t test_words(uint64_t address, const uint64_t *source) {
    return both_words(address, *source, test_word);
}

static inline uint8_t set_words(uint64_t address, const uint64_t *source) {
    return both_words(address, *source, set_word);
}

/* The loop */

/* Prefetches one group and visits another, key by key, so that the prefetches are spread evenly. */
static inline void step(
        const uint64_t *coming, const uint64_t *places, const uint64_t *patterns, uint8_t *results, visit_fn *visit) {
#pragma GCC unroll 16
    for (size_t i = 0; i < GROUP; i++) {
        if (coming != NULL) {
            __builtin_prefetch((const void *) coming[i]);
        }
        uint8_t result = visit(places[i], &patterns[i]);
        if (results != NULL) {
            results[i] = result;
        }
    }
}

/* Unless results is null, it gets the result of each visit. Both arrays have room for a whole last group. */
static inline void walk(
        struct round round, uint64_t *keys, size_t count, uint8_t *results, locate_fn *locate, visit_fn *visit) {
    _Alignas(64) uint64_t places[RING], patterns[RING];
    const uint64_t *pieces = round.filter->pieces == 1 ? NULL : round.filter->addresses;
    round.origin = pieces == NULL ? round.filter->addresses[0] : 0;
    for (; count % GROUP != 0; count++) {
        keys[count] = keys[count - 1];
    }
    size_t prefetched = round.lines > CACHED_LINES ? count : 0;
    for (size_t next = 0; next < count + AHEAD; next += GROUP) {
        if (next < count) {
            uint64_t *group = &places[next % RING];
            locate(&round, &keys[next], group, &patterns[next % RING]);
            for (size_t i = 0; __builtin_expect(pieces != NULL, 0) && i < GROUP; i++) {
                group[i] = pieces[group[i] >> PIECE_SHIFT] + group[i] % (1 << PIECE_SHIFT);
            }
        }
        /* A group is prefetched one step after it was located, when its hashes are ready. */
        bool prefetch = next - GROUP < prefetched;
        const uint64_t *coming = &places[(next - GROUP) % RING];
        if (next < AHEAD) {
            for (size_t i = 0; prefetch && i < GROUP; i++) {
                __builtin_prefetch((const void *) coming[i]);
            }
            continue;
        }
        size_t at = (next - AHEAD) % RING;
        uint8_t *out = results == NULL ? NULL : &results[next - AHEAD];
        if (prefetch) {
            step(coming, &places[at], &patterns[at], out, visit);
        } else {
            step(NULL, &places[at], &patterns[at], out, visit);
        }
    }
}

/* Puts the keys if found is null. Otherwise a key is found if its test returns all_pass. */
static inline void test_or_set(struct round round, uint64_t *keys, size_t count, jboolean *found, locate_fn *locate,
        visit_fn *set, visit_fn *test, uint8_t all_pass) {
    if (found == NULL) {
        walk(round, keys, count, NULL, locate, set);
        return;
    }
    walk(round, keys, count, found, locate, test);
    for (size_t i = 0; i < count; i++) {
        found[i] = found[i] == all_pass;
    }
}

static inline void run_round(struct round round, uint64_t *keys, size_t count, jboolean *found, locate_fn *first_lines,
        visit_fn *set_line, visit_fn *test_line, uint8_t line_passes) {
    if (round.filter->layout == CLASSIC) {
        test_or_set(round, keys, count, found, probes, set_word, test_word, 1);
    } else if (round.filter->layout == TWO_WORDS) {
        test_or_set(round, keys, count, found, first_words, set_words, test_words, 1);
    } else if (round.number > 0) {
        test_or_set(round, keys, count, found, later_lines, set_line, test_line, line_passes);
    } else {
        test_or_set(round, keys, count, found, first_lines, set_line, test_line, line_passes);
    }
}

typedef void round_fn(const struct round *round, uint64_t *keys, size_t count, jboolean *found);

AVX512 __attribute__((flatten)) static void round_512(
        const struct round *round, uint64_t *keys, size_t count, jboolean *found) {
    run_round(*round, keys, count, found, first_lines_512, set_line_512, test_line_512, 0xFF);
}

AVX2 __attribute__((flatten)) static void round_256(
        const struct round *round, uint64_t *keys, size_t count, jboolean *found) {
    run_round(*round, keys, count, found, first_lines_256, set_line_256, test_line_256, 0x0F);
}

/* Puts a chunk's keys if answers is null, and otherwise looks them up. */
static void run_chunk(struct round round, uint64_t *keys, size_t count, jboolean *answers) {
    round_fn *run = round.filter->vector_bits == 512 ? round_512 : round_256;
    run(&round, keys, count, answers);
    round.unhashed = false;
    if (answers == NULL) {
        while (++round.number < round.filter->rounds) {
            run(&round, keys, count, NULL);
        }
        return;
    }
    if (round.filter->rounds == 1) {
        return;
    }
    uint16_t origins[CHUNK];
    jboolean passed[CHUNK];
    size_t open = 0;
    for (size_t i = 0; i < count; i++) {
        keys[open] = keys[i];
        origins[open] = (uint16_t) i;
        open += answers[i];
    }
    while (++round.number < round.filter->rounds) {
        run(&round, keys, open, passed);
        size_t kept = 0;
        for (size_t i = 0; i < open; i++) {
            answers[origins[i]] = passed[i];
            keys[kept] = keys[i];
            origins[kept] = origins[i];
            kept += passed[i];
        }
        open = kept;
    }
}

JNIEXPORT void JAVA(run)(JNIEnv *env, jclass class, jlongArray description, jlongArray keys, jint from, jint to,
        jboolean unhashed, jlong mask, jbooleanArray answers, jint at) {
    struct filter filter;
    (*env)->GetLongArrayRegion(env, description, 0, sizeof filter / sizeof(jlong), (jlong *) &filter);
    uint64_t section_lines = filter.lines / filter.sections;
    struct round first = {
        .filter = &filter,
        .lines = filter.lines,
        .sections = filter.sections,
        .section_lines = section_lines,
        .slice_bits = section_lines * 512 / filter.rounds,
        .mask = (uint64_t) mask,
        .unhashed = unhashed,
    };
    _Alignas(64) uint64_t chunk[CHUNK];
    jboolean found[CHUNK];
    for (jint count; from < to; from += count, at += count) {
        count = to - from < CHUNK ? to - from : CHUNK;
        (*env)->GetLongArrayRegion(env, keys, from, count, (jlong *) chunk);
        run_chunk(first, chunk, (size_t) count, answers == NULL ? NULL : found);
        if (answers != NULL) {
            (*env)->SetBooleanArrayRegion(env, answers, at, count, found);
        }
    }
}

JNIEXPORT void JAVA(setMasks)(JNIEnv *env, jclass class, jlongArray source) {
    (*env)->GetLongArrayRegion(env, source, 0, sizeof masks / sizeof(jlong), (jlong *) masks);
}

JNIEXPORT jlong JAVA(address)(JNIEnv *env, jclass class, jobject buffer) {
    return (jlong) (*env)->GetDirectBufferAddress(env, buffer);
}

/* These checks include the operating system's support for the registers. */
JNIEXPORT jint JAVA(vectorBits)(JNIEnv *env, jclass class) {
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2")) {
        return 0;
    }
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") ? 512 : 256;
}
