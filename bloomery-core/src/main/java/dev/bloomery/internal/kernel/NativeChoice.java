package dev.bloomery.internal.kernel;

import dev.bloomery.internal.kernel.spi.NativeKernel;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** The native kernel, or the reason why it failed to load. Both are null without {@code bloomery-native}. */
record NativeChoice(@Nullable NativeKernel kernel, @Nullable String failure) {
    /** Made at its first use, so a program with all its filters on the heap never loads native code. */
    static final NativeChoice CHOICE = choose();

    private static NativeChoice choose() {
        try {
            return new NativeChoice(
                    ServiceLoader.load(NativeKernel.class, NativeKernel.class.getClassLoader())
                            .findFirst()
                            .orElse(null),
                    null);
        } catch (ServiceConfigurationError e) {
            Throwable cause = e.getCause();
            return new NativeChoice(
                    null, cause == null || cause.getMessage() == null ? e.toString() : cause.getMessage());
        }
    }

    /** Adds what there is to say about the native kernel to the description of the one in Java. */
    String describe(String java) {
        if (kernel != null) {
            return "native " + kernel.instructions() + " for batches outside the heap; otherwise " + java;
        }
        return failure == null ? java : java + "; the native kernel is off: " + failure;
    }
}
