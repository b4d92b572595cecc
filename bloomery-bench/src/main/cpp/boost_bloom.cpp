// Boost.Bloom's bulk operations for BoostBloom.java. They work on the Java arrays in place, so Boost pays for no copy.
#include <boost/bloom.hpp>
#include <cstdint>
#include <jni.h>

#define JAVA(name) JNICALL Java_dev_bloomery_bench_filters_BoostBloom_##name

namespace {

struct Filter {
    virtual ~Filter() = default;
    virtual void put(const std::uint64_t *first, const std::uint64_t *last) = 0;
    virtual void look_up(const std::uint64_t *first, const std::uint64_t *last, jboolean *answers) const = 0;
    virtual std::size_t bits() const = 0;
};

template <class Layout>
struct With final : Filter {
    boost::bloom::filter<std::uint64_t, 1, Layout> filter;

    With(std::size_t keys, double fpp) : filter(keys, fpp) {}

    void put(const std::uint64_t *first, const std::uint64_t *last) override { filter.insert(first, last); }

    void look_up(const std::uint64_t *first, const std::uint64_t *last, jboolean *answers) const override {
        filter.may_contain(first, last, [&answers](std::uint64_t, bool found) { *answers++ = found; });
    }

    std::size_t bits() const override { return filter.capacity(); }
};

}  // namespace

extern "C" {

JNIEXPORT jlong JAVA(allocate)(JNIEnv *, jclass, jint word_bits, jint keys, jdouble fpp) {
    Filter *filter;
    if (word_bits == 32) {
        filter = new With<boost::bloom::fast_multiblock32<8>>(keys, fpp);
    } else {
        filter = new With<boost::bloom::fast_multiblock64<8>>(keys, fpp);
    }
    return reinterpret_cast<jlong>(filter);
}

JNIEXPORT jlong JAVA(bits)(JNIEnv *, jclass, jlong filter) {
    return reinterpret_cast<Filter *>(filter)->bits();
}

JNIEXPORT void JAVA(put)(JNIEnv *env, jclass, jlong filter, jlongArray keys, jint count) {
    auto *first = static_cast<std::uint64_t *>(env->GetPrimitiveArrayCritical(keys, nullptr));
    reinterpret_cast<Filter *>(filter)->put(first, first + count);
    env->ReleasePrimitiveArrayCritical(keys, first, JNI_ABORT);
}

JNIEXPORT void JAVA(lookUp)(JNIEnv *env, jclass, jlong filter, jlongArray keys, jint count, jbooleanArray answers) {
    auto *first = static_cast<std::uint64_t *>(env->GetPrimitiveArrayCritical(keys, nullptr));
    auto *found = static_cast<jboolean *>(env->GetPrimitiveArrayCritical(answers, nullptr));
    reinterpret_cast<Filter *>(filter)->look_up(first, first + count, found);
    env->ReleasePrimitiveArrayCritical(answers, found, 0);
    env->ReleasePrimitiveArrayCritical(keys, first, JNI_ABORT);
}
}
