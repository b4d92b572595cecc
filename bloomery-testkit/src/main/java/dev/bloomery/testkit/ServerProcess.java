package dev.bloomery.testkit;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What every test server needs: a temporary folder, a free port, a child process, a log, and a wait until it
 * answers. The process is stopped by its id, and the folder deleted, on {@link #close} or when the JVM exits.
 */
final class ServerProcess implements AutoCloseable {
    static final String HOST = "127.0.0.1";
    static final String REFUSAL = "./test --quick starts no server";

    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final long POLL_MILLIS = 25;

    /** Returns normally once the server answers. */
    interface Probe {
        void check() throws Exception;
    }

    private final String name;
    private final String stopSignal;
    private final Path folder;
    private final int port;
    private @Nullable Process process;

    /** Reserves a folder and a port; {@code stopSignal} is a signal name such as {@code TERM}. */
    ServerProcess(String name, String stopSignal) throws IOException {
        this(name, stopSignal, freePort());
    }

    ServerProcess(String name, String stopSignal, int port) throws IOException {
        if (Boolean.getBoolean("bloomery.test.quick")) {
            throw new IllegalStateException(REFUSAL + ", and this test asked for " + name);
        }
        this.name = name;
        this.stopSignal = stopSignal;
        this.folder = Files.createTempDirectory("bloomery-" + name + "-");
        this.port = port;
        Runtime.getRuntime().addShutdownHook(new Thread(this::close, "stop-" + name));
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    Path folder() {
        return folder;
    }

    int port() {
        return port;
    }

    /** The id of the process that was started last. */
    synchronized long pid() {
        return Objects.requireNonNull(process, "never started").pid();
    }

    /** Runs a set-up command in the folder to its end. */
    void run(List<String> command) throws IOException {
        Process setUp = launch(command);
        if (!exits(setUp, PATIENCE.toMillis())) {
            setUp.destroyForcibly();
            throw failure(command + " did not finish within " + PATIENCE.toSeconds() + " s", null);
        }
        if (setUp.exitValue() != 0) {
            throw failure(command + " exited with " + setUp.exitValue(), null);
        }
    }

    /** Starts the server, which must stay in the foreground, and waits until the probe passes. */
    synchronized void start(List<String> command, Probe ready) throws IOException {
        Process started = launch(command);
        process = started;
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (true) {
            try {
                ready.check();
                return;
            } catch (Exception notYet) {
                if (exits(started, POLL_MILLIS)) {
                    throw failure("it exited with " + started.exitValue(), notYet);
                }
                if (System.nanoTime() - deadline > 0) {
                    throw failure("it did not answer within " + PATIENCE.toSeconds() + " s", notYet);
                }
            }
        }
    }

    /** Sends a signal such as {@code STOP} to the server, if it runs. */
    synchronized void signal(String signal) throws IOException {
        Process running = process;
        if (running != null && running.isAlive()) {
            exits(launch(List.of("sh", "-c", "kill -s " + signal + " " + running.pid())), PATIENCE.toMillis());
        }
    }

    /** Sends the signal and waits for the server to end. The folder and port stay, so it can be started again. */
    synchronized void stop(String signal) throws IOException {
        Process running = process;
        if (running == null || !running.isAlive()) {
            return;
        }
        signal(signal);
        if (!exits(running, PATIENCE.toMillis())) {
            running.descendants().forEach(ProcessHandle::destroyForcibly);
            exits(running.destroyForcibly(), PATIENCE.toMillis());
        }
    }

    @Override
    public synchronized void close() {
        if (!Files.exists(folder)) {
            return;
        }
        try {
            stop(stopSignal);
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Could not clean up after " + name + " in " + folder, e);
        }
    }

    private Process launch(List<String> command) throws IOException {
        return new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log().toFile()))
                .start();
    }

    private Path log() {
        return folder.resolve("server.log");
    }

    private IOException failure(String what, @Nullable Exception cause) throws IOException {
        String log = new String(Files.readAllBytes(log()), StandardCharsets.UTF_8);
        return new IOException("Could not start " + name + ": " + what + ". Its log:\n" + log, cause);
    }

    private static boolean exits(Process process, long millis) throws InterruptedIOException {
        try {
            return process.waitFor(millis, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while waiting for process " + process.pid());
        }
    }
}
