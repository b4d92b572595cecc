package dev.bloomery.rocketmq;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;

/** Self-signed certificates. The test broker takes connections both with TLS and without. */
final class Certificates {
    private static final Path FOLDER = Path.of("target", "certificates").toAbsolutePath();

    static final Path BROKERS = FOLDER.resolve("broker.pem");

    private Certificates() {}

    static String[] serverOptions() throws Exception {
        create("broker");
        return new String[] {
            "-Dtls.test.mode.enable=false",
            "-Dtls.server.certPath=" + BROKERS,
            "-Dtls.server.keyPath=" + BROKERS + ".key"
        };
    }

    static Path create(String name) throws Exception {
        Path file = Files.createDirectories(FOLDER).resolve(name + ".pem");
        Process openssl = new ProcessBuilder(
                        "openssl",
                        "req",
                        "-x509",
                        "-nodes",
                        "-newkey",
                        "rsa:2048",
                        "-days",
                        "2",
                        "-subj",
                        "/CN=127.0.0.1",
                        "-addext",
                        "subjectAltName=IP:127.0.0.1",
                        "-keyout",
                        file + ".key",
                        "-out",
                        file.toString())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        assertThat(openssl.waitFor()).isZero();
        return file;
    }
}
