package dev.bloomery.internal.kernel;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.lang.reflect.InvocationTargetException;
import java.util.Optional;

/** Picks the kernel, once. The vector kernel is far slower than the scalar one unless C2 turns it into instructions. */
public final class KernelChoice {
    private record Choice(LineKernel kernel, String description) {}

    private static final Choice CHOICE = choose();

    /** A constant, so that the JIT compiler inlines its methods. */
    static final LineKernel KERNEL = CHOICE.kernel();

    static final boolean VECTOR = !(KERNEL instanceof ScalarKernel);

    private KernelChoice() {}

    /** "vector", or "scalar" with the reason; and the native kernel's state, if its module is present. */
    public static String description() {
        return NativeChoice.CHOICE.describe(CHOICE.description());
    }

    private static Choice choose() {
        Optional<Module> vectors = ModuleLayer.boot().findModule("jdk.incubator.vector");
        if (vectors.isEmpty()) {
            return scalar("the JVM was started without --add-modules jdk.incubator.vector");
        }
        try {
            if (!compilesWithC2()) {
                return scalar("the C2 compiler is off");
            }
            KernelChoice.class.getModule().addReads(vectors.get());
            LineKernel kernel = Class.forName("dev.bloomery.internal.kernel.VectorKernel")
                    .asSubclass(LineKernel.class)
                    .getDeclaredConstructor()
                    .newInstance();
            return new Choice(kernel, "vector");
        } catch (InvocationTargetException e) {
            return scalar(String.valueOf(e.getTargetException().getMessage()));
        } catch (ReflectiveOperationException | LinkageError | RuntimeException e) {
            return scalar(e.toString());
        }
    }

    private static boolean compilesWithC2() {
        HotSpotDiagnosticMXBean vm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        return vm.getVMOption("UseCompiler").getValue().equals("true")
                && !System.getProperty("java.vm.info", "").contains("emulated-client")
                && (vm.getVMOption("TieredCompilation").getValue().equals("false")
                        || vm.getVMOption("TieredStopAtLevel").getValue().equals("4"));
    }

    private static Choice scalar(String reason) {
        return new Choice(new ScalarKernel(), "scalar: " + reason);
    }
}
