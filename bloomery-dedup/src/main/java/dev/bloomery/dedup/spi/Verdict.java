package dev.bloomery.dedup.spi;

/** The answer to a claim. */
public enum Verdict {
    /** The key was certainly not put in the last window. */
    NEW,
    /** The filter has the key, in a part that keeps its rate. */
    MAYBE,
    UNKNOWN,
    /** Someone else holds the claim. */
    BUSY,
    /** The key may have been neither claimed nor put. */
    UNREACHABLE
}
