package dev.bloomery.internal.key;

import dev.bloomery.internal.Arguments;
import java.util.regex.Pattern;

/** The grammar of key type ids, and the wording for two that differ. */
public final class KeyTypeIds {
    public static final int MAX_LENGTH = 1024;

    /** Starts the part of an id that a secret adds; the secret's check value follows. */
    public static final String KEYED = "/hmac-sha256:";

    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9._-]{1,64}");
    private static final Pattern ID = Pattern.compile("[A-Za-z0-9._/:-]{1," + MAX_LENGTH + "}");
    private static final Pattern CHECK = Pattern.compile(KEYED + "[0-9a-f]{16}");

    private KeyTypeIds() {}

    public static String requireName(String name) {
        Arguments.require(
                NAME.matcher(name).matches(),
                "name",
                '"' + name + '"',
                "1 to 64 letters, digits, dots, dashes or underscores");
        return name;
    }

    public static boolean isValid(String id) {
        return ID.matcher(id).matches();
    }

    /** Says why a filter of the key type {@code stored} cannot be used with {@code given}. */
    public static String mismatch(String stored, String given) {
        String storedType = withoutCheck(stored);
        String givenType = withoutCheck(given);
        if (storedType.equals(givenType)) {
            return "the filter was built with another secret";
        }
        String advice = stored.contains(KEYED) && !given.contains(KEYED) ? "; it needs its secret" : "";
        return "the filter has key type \"" + storedType + "\", not \"" + givenType + "\"" + advice;
    }

    private static String withoutCheck(String id) {
        return CHECK.matcher(id).replaceAll("/hmac-sha256");
    }
}
