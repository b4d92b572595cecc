package dev.bloomery.changelog.internal.mysql;

import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import com.github.shyiko.mysql.binlog.network.Authenticator;
import com.github.shyiko.mysql.binlog.network.ClientCapabilities;
import com.github.shyiko.mysql.binlog.network.SSLMode;
import com.github.shyiko.mysql.binlog.network.ServerException;
import com.github.shyiko.mysql.binlog.network.protocol.ErrorPacket;
import com.github.shyiko.mysql.binlog.network.protocol.GreetingPacket;
import com.github.shyiko.mysql.binlog.network.protocol.PacketChannel;
import com.github.shyiko.mysql.binlog.network.protocol.ResultSetRowPacket;
import com.github.shyiko.mysql.binlog.network.protocol.command.AuthenticateClearPasswordCommand;
import com.github.shyiko.mysql.binlog.network.protocol.command.AuthenticateSHA2RSAPasswordCommand;
import com.github.shyiko.mysql.binlog.network.protocol.command.Command;
import com.github.shyiko.mysql.binlog.network.protocol.command.DumpBinaryLogCommand;
import com.github.shyiko.mysql.binlog.network.protocol.command.QueryCommand;
import com.github.shyiko.mysql.binlog.network.protocol.command.SSLRequestCommand;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import javax.net.ssl.SSLSocket;

/**
 * Connects as a replica does, and reads as the bytes of the binlog's events, one after another. It never acknowledges a
 * transaction, so it cannot stand in for a semi-synchronous replica.
 */
final class DumpConnection extends InputStream {
    /** A longer message goes on in the next packet. */
    private static final int FULL_PACKET = 0xFFFFFF;

    private static final int END = 0xFE;
    private static final int ERROR = 0xFF;

    /** With these the driver does not connect to the URL's host, so the password must not be sent there. */
    private static final List<String> OTHER_TRANSPORTS =
            List.of("socketFactory", "socksProxyHost", "localSocket", "pipe", "dnsSrv");

    private final Socket socket;
    private final ByteArrayInputStream packets;
    private int leftInPacket;
    private boolean goesOn;

    private DumpConnection(Socket socket, ByteArrayInputStream packets) {
        this.socket = socket;
        this.packets = packets;
    }

    /** Starts the dump on the session's server, and waits until the server has accepted it. */
    static DumpConnection open(MySqlUrl url, Session session, Session.LogStatus from) throws SQLException {
        // The server drops an older reader that has the same id. People number their replicas far below 2^31.
        return open(url, session, from, Integer.toUnsignedLong(new SecureRandom().nextInt() | Integer.MIN_VALUE));
    }

    /** Throws if {@link #open} would. For the id 0 the server ends the dump by itself, so no thread lingers there. */
    static void probe(MySqlUrl url, Session session, Session.LogStatus from) throws SQLException {
        open(url, session, from, 0).close();
    }

    private static DumpConnection open(MySqlUrl url, Session session, Session.LogStatus from, long serverId)
            throws SQLException {
        String instance = session.instance();
        Socket socket = new Socket();
        try {
            PacketChannel channel = logIn(url, session.host(), socket);
            String reached = value(channel, Session.INSTANCE_QUERY);
            if (!reached.equals(instance)) {
                throw new IOException("Two connections reached different servers, '" + instance + "' and '" + reached
                        + "'. Give the primary's own address, not that of a load balancer.");
            }
            // An idle server sends a heartbeat each second, and drops a reader that takes nothing for a minute. NONE
            // says that we know of checksums, and that the first event, which comes before the format's, has none.
            channel.write(new QueryCommand("SET @master_heartbeat_period = 1000000000,"
                    + " @source_heartbeat_period = 1000000000, SESSION net_write_timeout = 60,"
                    + " @master_binlog_checksum = 'NONE', @source_binlog_checksum = 'NONE',"
                    + " @mariadb_slave_capability = 4, @slave_uuid = '" + UUID.randomUUID() + "'"));
            reply(channel);
            if (from.offset() >>> Integer.SIZE != 0) {
                throw new IOException("No reader can start past 4 GiB in " + from.file() + ". Run FLUSH BINARY LOGS.");
            }
            channel.write(new DumpBinaryLogCommand(serverId, from.file(), from.offset()));
            DumpConnection dump = new DumpConnection(socket, channel.getInputStream());
            dump.nextPacket();
            return dump;
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            close(socket);
            throw url.failure(
                    "Cannot read the binlog of " + session.host(),
                    e instanceof ServerException refusal
                            ? new SQLException(refusal.getMessage(), refusal.getSqlState(), refusal.getErrorCode())
                            : e);
        }
    }

    private static PacketChannel logIn(MySqlUrl url, MySqlUrl.Host host, Socket socket)
            throws IOException, GeneralSecurityException {
        for (String option : OTHER_TRANSPORTS) {
            if (url.option(option) != null) {
                throw new IOException("The URL has the option " + option + ", but the binlog is read over plain TCP or"
                        + " TLS. Give the change log a URL with the server's host and port, without that option.");
            }
        }
        socket.connect(new InetSocketAddress(host.name(), host.port()), MySqlUrl.TIMEOUT_MILLIS);
        socket.setSoTimeout(MySqlUrl.TIMEOUT_MILLIS);
        socket.setTcpNoDelay(true);
        PacketChannel channel = new PacketChannel(socket) {
            /** The library would give the password to whoever asks for it. The drivers do not. */
            @Override
            public void write(Command command) throws IOException {
                if (!isSSL() && command instanceof AuthenticateClearPasswordCommand) {
                    throw new IOException("The server asks for the password in clear text. Turn on TLS with sslMode.");
                }
                if (command instanceof AuthenticateSHA2RSAPasswordCommand && !url.isOn("allowPublicKeyRetrieval")) {
                    throw new IOException("The server asks for the password over a connection without TLS. Turn on TLS"
                            + " with sslMode, or add allowPublicKeyRetrieval=true to the URL.");
                }
                super.write(command);
            }
        };
        GreetingPacket greeting = new GreetingPacket(reply(channel));
        Tls tls = new Tls(url);
        SSLMode mode = tls.mode();
        boolean offered = (greeting.getServerCapabilities() & ClientCapabilities.SSL) != 0;
        if (offered && mode != SSLMode.DISABLED) {
            SSLRequestCommand request = new SSLRequestCommand();
            request.setCollation(greeting.getServerCollation());
            channel.write(request);
            SSLSocket secured = tls.wrap(socket, host);
            channel.upgradeToSSL(plain -> secured, null);
        } else if (mode != SSLMode.DISABLED && mode != SSLMode.PREFERRED) {
            throw new IOException("The URL asks for TLS, but the server does not offer it.");
        }
        new Authenticator(greeting, channel, null, url.user(), url.password()).authenticate();
        channel.authenticationComplete();
        return channel;
    }

    /** The answer is a count of columns, their descriptions, an end mark, the rows, and another end mark. */
    private static String value(PacketChannel channel, String query) throws IOException {
        channel.write(new QueryCommand(query));
        reply(channel);
        reply(channel);
        reply(channel);
        String value = new ResultSetRowPacket(reply(channel)).getValue(0);
        reply(channel);
        return value;
    }

    private static byte[] reply(PacketChannel channel) throws IOException {
        byte[] packet = channel.read();
        if ((packet[0] & 0xFF) == ERROR) {
            throw error(Arrays.copyOfRange(packet, 1, packet.length));
        }
        return packet;
    }

    private static ServerException error(byte[] packet) throws IOException {
        ErrorPacket error = new ErrorPacket(packet);
        return new ServerException(error.getErrorMessage(), error.getErrorCode(), error.getSqlState());
    }

    private void nextPacket() throws IOException {
        boolean startsEvent = !goesOn;
        leftInPacket = packets.readInteger(3);
        packets.read(); // The packet's number.
        goesOn = leftInPacket == FULL_PACKET;
        if (startsEvent) {
            int status = packets.read();
            leftInPacket--;
            if (status == ERROR) {
                throw error(packets.read(leftInPacket));
            }
            if (status == END) {
                throw new EOFException("The server ended the binlog stream.");
            }
        }
    }

    /** Never reads past the end of an event, and never returns -1: the binlog has no end. */
    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        while (leftInPacket == 0) {
            nextPacket();
        }
        int count = Math.min(length, leftInPacket);
        packets.fill(into, offset, count);
        leftInPacket -= count;
        return count;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        read(one, 0, 1);
        return one[0] & 0xFF;
    }

    /** Closes the plain socket, which unlike a TLS socket does not wait for a reading thread. */
    @Override
    public void close() {
        close(socket);
    }

    private static void close(Socket socket) {
        try {
            socket.close();
        } catch (IOException alreadyBroken) {
            // The server notices at its next heartbeat.
        }
    }
}
