package dev.bloomery.internal.layout;

/** How a run of words is organised. Its {@code toString} describes it for people. */
public interface Shape {
    /** A shape as a file's header holds it. docs/file-format.md gives each code's parameter and size. */
    record Stored(int code, int parameter, long size) {}

    Stored stored();

    int words();

    default long bytes() {
        return (long) words() * Long.BYTES;
    }
}
