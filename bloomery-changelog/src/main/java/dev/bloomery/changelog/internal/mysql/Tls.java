package dev.bloomery.changelog.internal.mysql;

import com.github.shyiko.mysql.binlog.network.SSLMode;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Locale;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Secures the binlog connection as the URL's options tell the driver to secure its own. */
final class Tls {
    private final MySqlUrl url;

    Tls(MySqlUrl url) {
        this.url = url;
    }

    SSLMode mode() throws IOException {
        String mode = url.option("sslMode");
        if (mode == null) {
            return url.usesConnectorJ() ? olderConnectorJMode() : olderMariaDbMode();
        }
        return switch (mode.toLowerCase(Locale.ROOT).replace('_', '-')) {
            case "disabled", "disable", "false", "0" -> olderOptionOverrides() ? olderMariaDbMode() : SSLMode.DISABLED;
            case "preferred" -> SSLMode.PREFERRED;
            case "required", "trust" -> olderOptionOverrides() ? olderMariaDbMode() : SSLMode.REQUIRED;
            case "verify-ca" -> olderOptionOverrides() ? olderMariaDbMode() : SSLMode.VERIFY_CA;
            case "verify-identity", "verify-full", "true", "1" -> SSLMode.VERIFY_IDENTITY;
            default -> throw new IOException("The URL has sslMode=" + mode + ", which is not a known mode.");
        };
    }

    /** MariaDB's driver lets {@code useSsl} win over {@code sslMode}. */
    private boolean olderOptionOverrides() {
        return !url.usesConnectorJ() && url.isOn("useSsl");
    }

    private SSLMode olderConnectorJMode() {
        if (url.option("useSSL") != null && !url.isOn("useSSL")) {
            return SSLMode.DISABLED;
        }
        if (url.isOn("verifyServerCertificate")) {
            return SSLMode.VERIFY_CA;
        }
        return url.isOn("requireSSL") ? SSLMode.REQUIRED : SSLMode.PREFERRED;
    }

    private SSLMode olderMariaDbMode() {
        if (!url.isOn("useSsl")) {
            return SSLMode.DISABLED;
        }
        if (url.isOn("trustServerCertificate")) {
            return SSLMode.REQUIRED;
        }
        return url.isOn("disableSslHostnameVerification") ? SSLMode.VERIFY_CA : SSLMode.VERIFY_IDENTITY;
    }

    /** Wraps a connected socket. The handshake is left to the caller. */
    SSLSocket wrap(Socket plain, MySqlUrl.Host host) throws IOException, GeneralSecurityException {
        SSLMode mode = mode();
        boolean verifies = mode == SSLMode.VERIFY_CA || mode == SSLMode.VERIFY_IDENTITY;
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(clientKeys(), verifies ? trusted() : new TrustManager[] {new AnyCertificate()}, null);
        SSLSocket socket = (SSLSocket) context.getSocketFactory().createSocket(plain, host.name(), host.port(), true);
        SSLParameters parameters = socket.getSSLParameters();
        if (mode == SSLMode.VERIFY_IDENTITY) {
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
        }
        String protocols = url.option("tlsVersions", "enabledTLSProtocols", "enabledSslProtocols");
        if (protocols != null) {
            parameters.setProtocols(protocols.split("[,;\\s]+", 0));
        }
        String ciphers = url.option("tlsCiphersuites", "enabledSslCipherSuites");
        if (ciphers != null) {
            parameters.setCipherSuites(ciphers.split("[,;\\s]+", 0));
        }
        socket.setSSLParameters(parameters);
        return socket;
    }

    private TrustManager[] trusted() throws IOException, GeneralSecurityException {
        String certificates = url.option("serverSslCert");
        String location = url.option("trustCertificateKeyStoreUrl", "trustStore");
        KeyStore store = null; // Stands for the JVM's own.
        if (certificates != null) {
            store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            try (InputStream pem = open(certificates)) {
                for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
                    store.setCertificateEntry("certificate-" + store.size(), each);
                }
            }
        } else if (location != null) {
            store = load(
                    location,
                    url.option("trustCertificateKeyStoreType", "trustStoreType"),
                    url.option("trustCertificateKeyStorePassword", "trustStorePassword"));
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return factory.getTrustManagers();
    }

    private KeyManager @Nullable [] clientKeys() throws IOException, GeneralSecurityException {
        String location = url.option("clientCertificateKeyStoreUrl", "keyStore");
        String type = url.option("clientCertificateKeyStoreType", "keyStoreType");
        String password = url.option("clientCertificateKeyStorePassword", "keyStorePassword");
        if (location == null
                && (url.option("fallbackToSystemKeyStore") == null || url.isOn("fallbackToSystemKeyStore"))) {
            location = System.getProperty("javax.net.ssl.keyStore");
            type = System.getProperty("javax.net.ssl.keyStoreType");
            password = System.getProperty("javax.net.ssl.keyStorePassword");
        }
        if (location == null || location.isEmpty()) {
            return null;
        }
        String keyPassword = url.option("keyPassword");
        KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(load(location, type, password), characters(keyPassword != null ? keyPassword : password));
        return factory.getKeyManagers();
    }

    private static KeyStore load(String location, @Nullable String type, @Nullable String password)
            throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(type == null ? KeyStore.getDefaultType() : type);
        try (InputStream file = open(location)) {
            store.load(file, characters(password));
        }
        return store;
    }

    private static char @Nullable [] characters(@Nullable String password) {
        return password == null ? null : password.toCharArray();
    }

    /** The drivers take a path, a URL, a resource, or a certificate's own text. */
    private static InputStream open(String location) throws IOException {
        if (location.startsWith("-----BEGIN")) {
            return new ByteArrayInputStream(location.getBytes(StandardCharsets.US_ASCII));
        }
        if (location.startsWith("classpath:")) {
            InputStream resource =
                    Tls.class.getClassLoader().getResourceAsStream(location.replaceFirst("classpath:/?", ""));
            if (resource == null) {
                throw new FileNotFoundException(location);
            }
            return resource;
        }
        return location.matches("[a-z]{2,}:.*")
                ? URI.create(location.replace(" ", "%20")).toURL().openStream()
                : Files.newInputStream(Path.of(location));
    }

    /** For the modes that ask for encryption without verification. */
    private static final class AnyCertificate implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
