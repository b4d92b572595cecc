package dev.bloomery.internal.layout;

/** How a run of words is organised. Its {@code toString} describes it for people. */
public interface Shape {
    /** A shape as a file's header holds it. docs/file-format.md gives each code's parameter and size. */
    record Stored(int code, int parameter, long size) {}

    Stored stored();

    /** The first version of the file format that has this shape. */
    default int formatVersion() {
        return 1;
    }

    int words();

    default long bytes() {
        return (long) words() * Long.BYTES;
    }
}
