package dev.bloomery.jni;

import dev.bloomery.internal.layout.Masks;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The functions of kernel.c. They check nothing. */
final class Library {
    private static final String RESOURCE = "libbloomery-linux-x86-64.so";

    private Library() {}

    /**
     * Loads the library from a temporary copy, since the system cannot load one from inside a jar.
     *
     * @throws UnsupportedOperationException with the reason, if it cannot be loaded
     */
    static void load() {
        String platform = System.getProperty("os.name") + " on " + System.getProperty("os.arch");
        if (!platform.equals("Linux on amd64")) {
            throw new UnsupportedOperationException("it needs Linux on x86-64, and this is " + platform);
        }
        try (InputStream library = Library.class.getResourceAsStream(RESOURCE)) {
            if (library == null) {
                throw new UnsupportedOperationException(
                        "bloomery-native was built without it; build it on Linux on x86-64, with a C compiler");
            }
            loadCopy(library);
            setMasks(IntStream.range(0, Masks.COUNT).mapToLong(Masks::get).toArray());
        } catch (IOException | UnsatisfiedLinkError e) {
            throw new UnsupportedOperationException(
                    "it could not be loaded from " + System.getProperty("java.io.tmpdir") + " (" + e
                            + "); -Djava.io.tmpdir must name a writable folder from which programs may run",
                    e);
        } catch (IllegalCallerException e) {
            throw new UnsupportedOperationException(
                    "the JVM denies native access; allow it with --enable-native-access", e);
        }
    }

    private static void loadCopy(InputStream library) throws IOException {
        Path copy = Files.createTempFile("libbloomery", ".so");
        try {
            try (OutputStream out = Files.newOutputStream(copy)) {
                library.transferTo(out);
            }
            System.load(copy.toAbsolutePath().toString());
        } finally {
            Files.delete(copy);
        }
    }

    private static native void setMasks(long[] masks);

    /** The widest kernel that this CPU can run: 512, 256, or 0 for none. */
    static native int vectorBits();

    /** The address of a direct buffer, or 0 for another. */
    static native long address(LongBuffer buffer);

    /** Looks the keys up, or puts them if {@code answers} is null. Unless they are unhashed, the keys are hashes. */
    static native void run(
            long[] filter,
            long[] keys,
            int from,
            int to,
            boolean unhashed,
            long mask,
            boolean @Nullable [] answers,
            int at);
}
