package dev.bloomery.jni;

import dev.bloomery.internal.kernel.spi.NativeKernel;
import dev.bloomery.internal.layout.Layout;
import java.nio.LongBuffer;
import java.util.List;

/** The kernel in C, with the widest vectors that the CPU and the system property {@code bloomery.native} allow. */
public final class JniKernel implements NativeKernel {
    private static final String PROPERTY = "bloomery.native";

    private final int vectorBits;

    public JniKernel() {
        String setting = System.getProperty(PROPERTY, "on");
        if (!List.of("on", "avx2").contains(setting)) {
            throw new UnsupportedOperationException("-D" + PROPERTY + " is \"" + setting + "\", not on or avx2");
        }
        Library.load();
        this.vectorBits = Math.min(Library.vectorBits(), setting.equals("avx2") ? 256 : 512);
        if (vectorBits == 0) {
            throw new UnsupportedOperationException("this CPU lacks AVX2 or BMI2");
        }
    }

    @Override
    public String instructions() {
        return vectorBits == 512 ? "AVX-512" : "AVX2";
    }

    @Override
    public Batches over(Layout layout, LongBuffer[] pieces) {
        return new JniBatches(vectorBits, layout, pieces);
    }
}
