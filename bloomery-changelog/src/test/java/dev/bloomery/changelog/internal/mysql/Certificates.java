package dev.bloomery.changelog.internal.mysql;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/**
 * Two self-signed certificates: "server", for 127.0.0.1 alone, and "client". Each is kept as NAME.p12 with its key, and as
 * NAME.pem and NAME.key.
 */
final class Certificates {
    static final String PASSWORD = "keystore-secret";

    private static Path folder;

    private Certificates() {}

    static synchronized Path folder() throws IOException {
        if (folder == null) {
            Path created = Files.createTempDirectory("bloomery-certificates-");
            created.toFile().deleteOnExit();
            try {
                create(created, "server");
                create(created, "client");
            } catch (Exception e) {
                throw new IOException(e);
            }
            folder = created;
        }
        return folder;
    }

    private static void create(Path folder, String name) throws Exception {
        Path store = folder.resolve(name + ".p12");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(), "-keystore", store.toString()));
        command.addAll(List.of("-genkeypair", "-alias", name, "-keyalg", "EC", "-dname", "CN=" + name));
        command.addAll(List.of("-ext", "san=ip:127.0.0.1", "-ext", "bc=ca:true", "-storepass", PASSWORD));
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        byte[] output = keytool.getInputStream().readAllBytes();
        if (keytool.waitFor() != 0) {
            throw new IOException(new String(output, StandardCharsets.UTF_8));
        }
        store.toFile().deleteOnExit();
        KeyStore keys = KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
        write(
                folder.resolve(name + ".pem"),
                "CERTIFICATE",
                keys.getCertificate(name).getEncoded());
        write(
                folder.resolve(name + ".key"),
                "PRIVATE KEY",
                keys.getKey(name, PASSWORD.toCharArray()).getEncoded());
    }

    private static void write(Path file, String kind, byte[] encoded) throws IOException {
        String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(encoded);
        Files.writeString(file, "-----BEGIN %s-----%n%s%n-----END %s-----%n".formatted(kind, body, kind));
        file.toFile().deleteOnExit();
    }
}
