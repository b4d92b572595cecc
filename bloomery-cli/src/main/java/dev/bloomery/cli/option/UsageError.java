package dev.bloomery.cli.option;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.OverwrittenOptionException;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * Words a mistake in the arguments. picocli's own messages are never used, because they quote arguments, and a misplaced
 * one may be a password or a URL that holds one.
 */
public final class UsageError {
    private static final Pattern PLAIN_WORD = Pattern.compile("(?!-[-\\p{Alpha}])[\\w.,%+ -]{0,24}");

    private UsageError() {}

    public static String describe(ParameterException error, List<String> words) {
        return mistake(error, words) + "; see '"
                + error.getCommandLine().getCommandSpec().qualifiedName() + " --help'";
    }

    private static String mistake(ParameterException error, List<String> words) {
        if (error instanceof UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            return unknown(unmatched, words);
        }
        if (error instanceof MissingParameterException missing) {
            return "missing "
                    + missing.getMissing().stream().map(UsageError::withLabel).collect(Collectors.joining(" and "));
        }
        if (error instanceof OverwrittenOptionException repeated) {
            return "give " + name(repeated.getOverwritten()) + " only once";
        }
        ArgSpec argument = error.getArgSpec();
        if (argument == null) {
            return "these arguments do not go together";
        }
        String wanted = error.getCause() instanceof Values.Wanted what ? what.getMessage() : wanted(argument.type());
        return name(argument) + " takes " + wanted
                + (mayShow(error.getValue(), words) ? ", not '" + error.getValue() + "'" : "");
    }

    private static String unknown(UnmatchedArgumentException error, List<String> words) {
        String word = error.getUnmatched().get(0);
        List<String> near = error.getSuggestions();
        String hint = near.isEmpty() ? "" : " (did you mean " + String.join(" or ", near) + "?)";
        // An unknown option's value may be attached, as in --pass=TEXT or -pTEXT.
        if (error.isUnknownOption() && word.startsWith("-") && !followsSecret(word, words)) {
            return "unknown option '" + word.replaceFirst("(?s)(--[\\w-]*|-.).*", "$1") + "'" + hint;
        }
        if (error.getCommandLine().getParent() == null
                || !error.getCommandLine().getSubcommands().isEmpty()) {
            return "unknown command" + (mayShow(word, words) ? " '" + word + "'" : "") + hint;
        }
        // Where any number of files may follow, picocli takes a word that is no file for the end of them.
        for (ArgSpec files : error.getCommandLine().getCommandSpec().positionalParameters()) {
            if (files.isMultiValue() && !word.startsWith("-")) {
                try {
                    Values.file(word);
                } catch (Values.Wanted wanted) {
                    return name(files) + " takes " + wanted.getMessage();
                }
            }
        }
        return "argument " + (words.lastIndexOf(word) + 1) + " is one too many (a value with spaces needs quotes)";
    }

    /** A value is shown only if it is short, plain, no option, a word by itself, and follows no option for a secret. */
    private static boolean mayShow(@Nullable String value, List<String> words) {
        return value != null
                && PLAIN_WORD.matcher(value).matches()
                && words.contains(value)
                && !followsSecret(value, words);
    }

    /** Two words back count too, since a password with a space in it may have been split. */
    private static boolean followsSecret(String word, List<String> words) {
        int at = words.lastIndexOf(word);
        return at > 0
                && words.subList(Math.max(0, at - 2), at).stream()
                        .anyMatch(earlier -> earlier.matches("(?is)--(password|secret|redis).*"));
    }

    private static String wanted(Class<?> type) {
        if (type.isEnum()) {
            return Stream.of(type.getEnumConstants())
                    .map(Object::toString)
                    .collect(Collectors.joining(", ", "one of ", ""));
        }
        if (type == boolean.class) {
            return "no value";
        }
        return type == int.class || type == long.class ? "a whole number" : "a number";
    }

    private static String name(ArgSpec argument) {
        return argument instanceof OptionSpec option ? option.longestName() : argument.paramLabel();
    }

    private static String withLabel(ArgSpec argument) {
        return argument.isOption() ? name(argument) + " " + argument.paramLabel() : name(argument);
    }
}
