package dev.bloomery.bench.filters;

import java.util.List;
import java.util.Locale;

/** One measurement. */
record Case(Job job, Library library, boolean batch, Jvm jvm, int size) {
    enum Job {
        LOOKUP,
        PUT,
        STRINGS,
        PARALLEL
    }

    /** The kernel that a JVM runs. {@code PLAIN} is a JVM with no option and without bloomery-native. */
    enum Jvm {
        PLAIN("", "-Dbloomery.native=off"),
        VECTOR(", vector", "-Dbloomery.native=off --add-modules=jdk.incubator.vector"),
        AVX2(", native AVX2", "-Dbloomery.native=avx2"),
        AVX512(", native AVX-512", "-Dbloomery.native=on");

        final String label;
        private final String options;

        Jvm(String label, String options) {
            this.label = label;
            this.options = options;
        }

        List<String> options() {
            return List.of(options.split(" "));
        }
    }

    static Case parse(String name) {
        String[] parts = name.split(",", -1);
        return new Case(
                Job.valueOf(parts[0]),
                Library.valueOf(parts[1]),
                parts[2].equals("batch"),
                Jvm.valueOf(parts[3].toUpperCase(Locale.ROOT)),
                Integer.parseInt(parts[4]));
    }

    /** How a case is named in the results, and on the command line. */
    String name() {
        return job + "," + library + "," + (batch ? "batch" : "single") + ","
                + jvm.name().toLowerCase(Locale.ROOT) + "," + size;
    }
}
