package dev.bloomery.jni;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.BloomFilter;
import dev.bloomery.Filter;
import dev.bloomery.FilterFile;
import dev.bloomery.KeyType;
import dev.bloomery.LongBloomFilter;
import dev.bloomery.internal.Internals;
import dev.bloomery.internal.kind.bloom.BloomTable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The kernel loads wherever it can. Elsewhere filters work in Java, and {@link BloomFilter#kernel} says why. */
class LoadingTest {
    private static final String OFF = "; the native kernel is off: ";
    private static final boolean LINUX_X86 = System.getProperty("os.name").equals("Linux")
            && System.getProperty("os.arch").equals("amd64");

    @TempDir
    Path folder;

    /** Asks the system, not the code under test. */
    private static boolean cpuHas(String... features) throws IOException {
        return LINUX_X86
                && List.of(Files.readString(Path.of("/proc/cpuinfo")).split("\\s+", -1))
                        .containsAll(List.of(features));
    }

    @Test
    @Tag("kernel")
    void runsTheWidestKernelThatTheMachineSupports() throws IOException {
        boolean supported = cpuHas("avx2", "bmi2");
        boolean wide = cpuHas("avx512f", "avx512dq") && System.getProperty("bloomery.native") == null;
        assertThat(BloomFilter.kernel()).startsWith(!supported ? "scalar" : wide ? "native AVX-512" : "native AVX2");

        BloomFilter.Builder<Long> options = Shape.ONE_LINE.options(KeyType.longs(), 100);
        Path file = folder.resolve("filter");
        options.build().writeTo(file);
        assertThat(isNative(options.build())).isFalse();
        assertThat(Stream.of(
                        options.offHeap().build(),
                        options.build().copy(),
                        LongBloomFilter.readOffHeap(file),
                        FilterFile.map(file, KeyType.longs())))
                .allMatch(filter -> isNative(filter) == supported);
    }

    private static boolean isNative(Filter<?> filter) {
        return ((BloomTable) Internals.table(filter)).bits().nativeBatches() != null;
    }

    @Test
    void leavesNoTemporaryFileAndBreaksNoRuleOfJni() throws Exception {
        assertThat(run("-Djava.io.tmpdir=" + folder, "-Xcheck:jni").lines())
                .containsExactly(BloomFilter.kernel(), "found 5000");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void onAnotherPlatform() throws Exception {
        assertThat(run("-Dos.arch=aarch64")).contains(OFF + "it needs Linux on x86-64", "aarch64", "found 5000");
    }

    @Test
    void whenSwitchedOff() throws Exception {
        assertThat(run("-Dbloomery.native=off")).contains(OFF + "-Dbloomery.native is \"off\"", "found 5000");
    }

    @Test
    void withoutATemporaryFolder() throws Exception {
        assertThat(run("-Djava.io.tmpdir=" + folder.resolve("missing")))
                .contains(OFF, LINUX_X86 ? "-Djava.io.tmpdir must name" : "Linux", "found 5000");
    }

    @Test
    void whenBuiltWithoutACompiler() throws Exception {
        Path classes = Path.of(Library.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        try (Stream<Path> files = Files.walk(classes)) {
            for (Path file : files.skip(1).toList()) {
                if (!file.toString().endsWith(".so")) {
                    Files.copy(file, folder.resolve(classes.relativize(file)));
                }
            }
        }
        List<String> path = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(entry -> Path.of(entry).equals(classes) ? folder.toString() : entry)
                .toList();
        assertThat(run("-cp", String.join(File.pathSeparator, path)))
                .contains(OFF, LINUX_X86 ? "with a C compiler" : "Linux", "found 5000");
    }

    private static String run(String... options) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(List.of(options));
        command.add(Program.class.getName());
        Process child = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(child.getInputStream().readAllBytes(), UTF_8);
        assertThat(child.waitFor()).as(output).isZero();
        return output;
    }

    static final class Program {
        public static void main(String[] arguments) {
            LongBloomFilter filter = LongBloomFilter.create(
                    Shape.THREE_LINES.options(KeyType.longs(), 5000).offHeap());
            filter.putEach(LongStream.range(0, 5000).toArray());
            boolean[] answers =
                    filter.mightContainEach(LongStream.range(0, 10_000).toArray());
            System.out.println(BloomFilter.kernel());
            System.out.println("found "
                    + IntStream.range(0, answers.length).filter(i -> answers[i]).count());
        }
    }
}
