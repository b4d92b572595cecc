package dev.bloomery.changelog.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.testkit.ChildJvm;
import dev.bloomery.testkit.TestDatabase;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** A service in a JVM of its own, so that a test can really kill or pause the leader. It ends when its parent does. */
final class LeaderProcess implements AutoCloseable {
    private final Process process;

    /** Returns when it leads and rejects keys. No other process may be running yet. */
    LeaderProcess(TestDatabase database, String uri) throws IOException {
        process = new ProcessBuilder(ChildJvm.command(
                        List.of(), LeaderProcess.class, database.url(), database.user(), database.password(), uri))
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        assertThat(process.inputReader(StandardCharsets.UTF_8).lines().anyMatch("leading"::equals))
                .isTrue();
    }

    public static void main(String[] args) throws Exception {
        Service service = Service.following(
                new TestDatabase(args[0], args[1], args[2]), args[3], options -> options.fpp(FaultRunTest.FPP));
        System.out.println(service.awaitRejecting().feed().leader() ? "leading" : "following");
        System.in.readAllBytes();
        Runtime.getRuntime().halt(0);
    }

    void signal(String name) throws Exception {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                        .start()
                        .waitFor())
                .isZero();
    }

    /** Kills it, as {@code kill -9} does. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
