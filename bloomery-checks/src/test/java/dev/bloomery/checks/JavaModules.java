package dev.bloomery.checks;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The project's module names, from the poms, and its qualified exports, from the module-info.java files. */
final class JavaModules {
    private static final Pattern NAME = Pattern.compile("<module\\.name>(.+?)<");
    private static final Pattern EXPORT = Pattern.compile("exports (\\S+) to\\s+([^;]+);");
    private static final Pattern DECLARATION = Pattern.compile("(?m)^module (\\S+) ");

    /** The command line is no library, so its pom names no module. */
    private final Set<String> names = new HashSet<>(Set.of("dev.bloomery.cli"));

    private final Map<String, List<String>> exports = new HashMap<>();
    private final Map<String, String> descriptors = new HashMap<>();

    JavaModules(Path root) throws IOException {
        try (DirectoryStream<Path> folders = Files.newDirectoryStream(root, "bloomery-*")) {
            for (Path folder : folders) {
                NAME.matcher(textOf(folder.resolve("pom.xml"))).results().forEach(name -> names.add(name.group(1)));
                String descriptor = textOf(folder.resolve("src/main/java/module-info.java"));
                DECLARATION.matcher(descriptor).results().forEach(name -> descriptors.put(name.group(1), descriptor));
                EXPORT.matcher(descriptor)
                        .results()
                        .forEach(export -> exports.put(
                                export.group(1), List.of(export.group(2).split(",\\s*"))));
            }
        }
    }

    /** Whether code in the first package may use the second. */
    boolean allows(String user, String used) {
        return !used.matches("dev\\.bloomery.*\\.internal\\b.*")
                || moduleOf(user).equals(moduleOf(used))
                || exports.getOrDefault(used, List.of()).contains(moduleOf(user));
    }

    /** Whether every module may use the package. An automatic module shows all that it has. */
    boolean showsToAll(String packageName) {
        String descriptor = descriptors.get(moduleOf(packageName));
        return descriptor == null || descriptor.contains("exports " + packageName + ";");
    }

    private String moduleOf(String packageName) {
        return names.stream()
                .filter(name -> (packageName + ".").startsWith(name + "."))
                .max(Comparator.comparingInt(String::length))
                .orElseThrow();
    }

    private static String textOf(Path file) throws IOException {
        return Files.exists(file) ? Files.readString(file) : "";
    }
}
