package dev.bloomery.changelog.internal.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Events that no test server can be made to send. */
class EventReaderTest {
    private static final String FILE = "binlog.000007";
    private static final int HEADER = 19;
    private static final int GTID = 34;
    private static final int XID = 16;

    private final ByteArrayOutputStream log = new ByteArrayOutputStream();
    private final List<Long> offsets = new ArrayList<>();
    private long start = 1000;

    private void event(int type, int flags, int bodyLength) {
        int length = HEADER + bodyLength;
        ByteBuffer event = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
        event.putInt(0).put((byte) type).putInt(1).putInt(length);
        event.putInt((int) (start + log.size() + length)).putShort((short) flags);
        log.writeBytes(event.array());
    }

    private void assertFails(String words) {
        EventReader reader = new EventReader(
                new ByteArrayInputStream(log.toByteArray()), new Session.LogStatus(FILE, start), new RowRouter(false));
        assertThatThrownBy(() -> reader.run(position -> offsets.add(Position.offset(position))))
                .isInstanceOf(IOException.class)
                .hasMessageContaining(words);
    }

    @Test
    void stopsAtAnUnknownEventUnlessItMayBeIgnored() {
        event(99, 0x80, 1);
        event(99, 0, 1);
        event(GTID, 0, 1);
        event(XID, 0, 1);
        assertFails("unknown type 99");
        assertThat(offsets).containsExactly(1000L, 1020L);
    }

    @Test
    void stopsAtAnIncident() {
        event(26, 0, 3);
        assertFails("incident");
        assertThat(offsets).containsExactly(1000L);
    }

    @Test
    void stopsAtATransactionWithoutAnEnd() {
        event(GTID, 0, 1);
        event(GTID, 0, 1);
        assertFails("has no end");
        assertThat(offsets).containsExactly(1000L);
    }

    @Test
    void countsOnPastFourGibibytes() {
        start = (1L << 32) - 30;
        event(GTID, 0, 1);
        event(XID, 0, 1);
        assertFails("ends too early");
        assertThat(offsets).containsExactly(start, start + 40);
    }
}
