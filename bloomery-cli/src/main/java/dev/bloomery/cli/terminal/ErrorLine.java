package dev.bloomery.cli.terminal;

import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;

/** Turns any failure into the one line that the user sees. */
public final class ErrorLine {
    private ErrorLine() {}

    public static String of(Throwable failure) {
        return oneLine(describe(failure));
    }

    /** Joins lines, and hides the control characters and the passwords in URLs that a quoted value may bring. */
    public static String oneLine(String message) {
        return message.strip()
                .replaceAll("\\R\\s*", " ")
                .replace("\t", "\\t")
                .replaceAll("\\p{Cc}", "?")
                .replaceAll("://\\S*@", "://***@")
                .replaceAll("(?i)([?&;](?:password|pwd)=)[^\\s']+", "$1***");
    }

    /** The message, before it is made one line. */
    public static String describe(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof OutOfMemoryError) {
                long heap = Runtime.getRuntime().maxMemory() >> 20;
                return "out of memory with a heap of " + heap + " MiB; raise it, as in JAVA_OPTS=-Xmx"
                        + (heap / 512 + 1) + "g ('bloomery plan' shows a filter's size)";
            }
        }
        if (failure instanceof UncheckedIOException && failure.getCause() != null) {
            return describe(failure.getCause());
        }
        if (failure instanceof NoSuchFileException missing && missing.getReason() == null) {
            return missing.getFile() + ": no such file";
        }
        if (failure instanceof AccessDeniedException denied && denied.getReason() == null) {
            return denied.getFile() + ": permission denied";
        }
        if (failure instanceof IllegalArgumentException && failure.getMessage() != null) {
            // The library names its own parameters.
            return failure.getMessage()
                    .replaceAll("(^|lower )expectedKeys\\b", "$1--expected")
                    .replaceAll("(^|raise )fpp\\b", "$1--fpp")
                    .replaceAll("^maxBytes\\b", "--max-memory");
        }
        return failure instanceof Error
                ? failure.toString()
                : Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    }
}
