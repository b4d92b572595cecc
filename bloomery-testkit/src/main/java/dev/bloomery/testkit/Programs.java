package dev.bloomery.testkit;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds installed programs: on the PATH first, then in the folders that Debian leaves off it. */
final class Programs {
    private static final Path DEBIAN_POSTGRES = Path.of("/usr/lib/postgresql");

    private Programs() {}

    /** Returns the program's path. A missing server fails the test; it is never a reason to skip. */
    static Path find(String name) throws IOException {
        for (Path folder : folders()) {
            Path program = folder.resolve(name);
            if (Files.isRegularFile(program) && Files.isExecutable(program)) {
                return program.toAbsolutePath();
            }
        }
        throw new IOException(name + " is not on the PATH. Run the tests with ./test, which installs it.");
    }

    /** PostgreSQL's {@code initdb}, beside which its other programs lie. {@code POSTGRES_PREFIX} chooses a version. */
    static Path initdb() throws IOException {
        String prefix = System.getenv("POSTGRES_PREFIX");
        return (prefix == null ? find("initdb") : Path.of(prefix, "bin", "initdb")).toRealPath();
    }

    /** MySQL's server. It is not looked for on the PATH, where MariaDB has a program of the same name. */
    static Path mysqld() throws IOException {
        Map<String, String> environment = System.getenv();
        String cache = "root".equals(System.getProperty("user.name"))
                ? "/var/cache"
                : environment.getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache");
        Path program = Path.of(environment.getOrDefault("MYSQL_PREFIX", cache + "/bloomery/mysql"), "bin", "mysqld");
        if (!Files.isExecutable(program)) {
            throw new IOException(program + " does not exist. Run the tests with ./test, which installs it.");
        }
        return program;
    }

    private static List<Path> folders() throws IOException {
        List<Path> folders = new ArrayList<>();
        Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .filter(entry -> !entry.isEmpty())
                .map(Path::of)
                .forEach(folders::add);
        folders.add(Path.of("/usr/sbin"));
        if (Files.isDirectory(DEBIAN_POSTGRES)) {
            try (Stream<Path> versions = Files.list(DEBIAN_POSTGRES)) {
                versions.sorted(Comparator.reverseOrder()).forEach(version -> folders.add(version.resolve("bin")));
            }
        }
        return folders;
    }
}
