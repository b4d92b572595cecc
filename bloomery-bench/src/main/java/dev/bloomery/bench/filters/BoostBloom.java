package dev.bloomery.bench.filters;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Boost.Bloom, a C++ library, through JNI. Its filters are never freed, since each JVM measures one size. */
final class BoostBloom {
    private static final Path SOURCE = Path.of("bloomery-bench", "src", "main", "cpp", "boost_bloom.cpp");
    private static final Path LIBRARY = Path.of("bloomery-bench", "target", "libboost-bloom.so");

    private BoostBloom() {}

    /** Compiles it for this CPU, with {@code CXX} and the headers under {@code BOOST_ROOT}. Says so if it cannot. */
    static boolean compile() throws IOException, InterruptedException {
        Path jni = Path.of(System.getProperty("java.home"), "include");
        List<String> command = new ArrayList<>(List.of(System.getenv().getOrDefault("CXX", "c++")));
        command.addAll(List.of("-std=c++17 -O3 -march=native -DNDEBUG -Wall -Wextra -Werror -shared -fPIC".split(" ")));
        command.addAll(List.of("-I" + jni, "-I" + jni.resolve("linux"), "-I" + jni.resolve("darwin")));
        String root = System.getenv("BOOST_ROOT");
        if (root != null) {
            command.addAll(List.of("-isystem", root, "-isystem", root + "/include"));
        }
        command.addAll(List.of("-o", LIBRARY.toString(), SOURCE.toString()));
        Files.deleteIfExists(LIBRARY);
        try {
            if (new ProcessBuilder(command).inheritIO().start().waitFor() == 0) {
                return true;
            }
        } catch (IOException noCompiler) {
            System.err.println(noCompiler.getMessage());
        }
        System.err.println("Boost.Bloom is left out. It needs a C++ compiler and the headers of Boost 1.90 or newer;"
                + " CXX and BOOST_ROOT can name them.");
        return false;
    }

    /** A filter with the layout {@code fast_multiblock32<8>} or {@code fast_multiblock64<8>}. */
    static Contender create(int wordBits, int size) {
        System.load(LIBRARY.toAbsolutePath().toString());
        long filter = allocate(wordBits, size, Library.FPP);
        return new Contender(
                key -> put(filter, new long[] {key}, 1),
                key -> {
                    boolean[] answer = new boolean[1];
                    lookUp(filter, new long[] {key}, 1, answer);
                    return answer[0];
                },
                () -> bits(filter),
                keys -> put(filter, keys, keys.length),
                (keys, answers) -> lookUp(filter, keys, keys.length, answers));
    }

    private static native long allocate(int wordBits, int keys, double fpp);

    private static native long bits(long filter);

    private static native void put(long filter, long[] keys, int count);

    private static native void lookUp(long filter, long[] keys, int count, boolean[] answers);
}
