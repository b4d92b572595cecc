package dev.bloomery.internal;

import dev.bloomery.BloomFilter;
import dev.bloomery.internal.format.Header;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** Gives a module that writes a Bloom filter's file itself the header that a builder's filter would have. */
public final class BloomHeaders {
    private BloomHeaders() {}

    /** Allocates no filter, and refuses the settings that {@code builder.build()} refuses. */
    public static Header of(BloomFilter.Builder<?> builder) {
        try {
            return (Header) MethodHandles.privateLookupIn(BloomFilter.Builder.class, MethodHandles.lookup())
                    .findVirtual(BloomFilter.Builder.class, "header", MethodType.methodType(Header.class))
                    .invoke(builder);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable checked) {
            throw new AssertionError(checked);
        }
    }
}
