package dev.bloomery.rocketmq;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.testkit.ChildJvm;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The two ends of the supported clients. The build copies the oldest to {@code target/oldest-client}. */
enum ClientVersion {
    OLDEST,
    NEWEST;

    private static ClassLoader oldest;

    Consumers consumers() throws Exception {
        Consumers consumers = this == NEWEST
                ? new ClientConsumers()
                : (Consumers) oldest().loadClass(ClientConsumers.class.getName())
                        .getConstructor()
                        .newInstance();
        assertThat(consumers.jar()).contains(this == NEWEST ? "rocketmq-client-5." : "rocketmq-client-4.9.");
        return consumers;
    }

    /** This JVM's class path, with the oldest client in place of all of RocketMQ. */
    static String oldestClassPath() throws IOException {
        try (Stream<Path> jars = Files.list(Path.of("target", "oldest-client").toAbsolutePath())) {
            return jars.map(jar -> jar + File.pathSeparator).collect(Collectors.joining())
                    + ChildJvm.classPath(entry -> !new File(entry).getName().startsWith("rocketmq-"));
        }
    }

    private static synchronized ClassLoader oldest() throws IOException {
        if (oldest == null) {
            System.setProperty("rocketmq.client.logRoot", "target/client-logs");
            List<URL> urls = new ArrayList<>();
            for (String entry : oldestClassPath().split(File.pathSeparator, -1)) {
                urls.add(new File(entry).toURI().toURL());
            }
            oldest = new URLClassLoader(urls.toArray(URL[]::new), new SharedClasses());
        }
        return oldest;
    }

    /** Gives the oldest client only those of this JVM's classes through which the tests talk to it. */
    private static final class SharedClasses extends ClassLoader {
        SharedClasses() {
            super(ClassLoader.getPlatformClassLoader());
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (name.matches("dev\\.bloomery\\.(dedup|contract|rocketmq\\.Consumers)\\b.*")) {
                return Class.forName(name);
            }
            throw new ClassNotFoundException(name);
        }
    }
}
