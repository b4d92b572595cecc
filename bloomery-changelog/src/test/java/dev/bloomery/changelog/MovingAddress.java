package dev.bloomery.changelog;

import dev.bloomery.testkit.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** A port on 127.0.0.1 that leads to one test server and later to another. Open connections stay where they are. */
public final class MovingAddress implements AutoCloseable {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private final ServerSocket listener = new ServerSocket(0, 50, LOOPBACK);
    private volatile int target;

    public MovingAddress(int port) throws IOException {
        target = port;
        inBackground(() -> {
            while (true) {
                Socket client = listener.accept();
                Socket server = new Socket(LOOPBACK, target);
                inBackground(() -> copy(client, server));
                inBackground(() -> copy(server, client));
            }
        });
    }

    public TestDatabase to(TestDatabase database) {
        String url = database.url().replaceFirst(":\\d+/", ":" + listener.getLocalPort() + "/");
        return new TestDatabase(url, database.user(), database.password());
    }

    public void moveTo(int port) {
        target = port;
    }

    private static void copy(Socket from, Socket to) throws IOException {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            from.getInputStream().transferTo(to.getOutputStream());
        }
    }

    private interface Job {
        void run() throws IOException;
    }

    private static void inBackground(Job job) {
        Thread thread = new Thread(() -> {
            try {
                job.run();
            } catch (IOException closed) {
                // A closed socket is how each job ends.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
