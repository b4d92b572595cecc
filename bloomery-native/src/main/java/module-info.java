/** A batch kernel in C for Bloom filters outside the heap. It has no API: the core finds it as a service. */
module dev.bloomery.jni {
    requires dev.bloomery;
    requires static org.jspecify;

    provides dev.bloomery.internal.kernel.spi.NativeKernel with
            dev.bloomery.jni.JniKernel;
}
