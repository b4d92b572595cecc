package dev.bloomery.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.Test;

/** Ledgers store these texts, so they must never change. */
class RecordKeyTest {
    private static ConsumerRecord<Object, Object> record(Object key) {
        return new ConsumerRecord<>(
                "topic", 3, 42, 1700, TimestampType.CREATE_TIME, 0, 0, key, "", new RecordHeaders(), Optional.empty());
    }

    private static String header(byte[]... values) throws Exception {
        ConsumerRecord<Object, Object> record = record(null);
        for (byte[] value : values) {
            record.headers().add("id", value);
        }
        return RecordKey.header("id").of(record);
    }

    @Test
    void aHeaderIsTextOrElseHex() throws Exception {
        assertThat(header("first".getBytes(UTF_8), "订单".getBytes(UTF_8))).isEqualTo("订单");
        assertThat(header(new byte[] {-1, 1})).isEqualTo("0xff01");
        assertThat(header(new byte[] {-2, 1})).isEqualTo("0xfe01");
        assertThat(header(new byte[] {0, 7})).isEqualTo("0x0007");
        assertThat(header()).isNull();
        assertThat(header((byte[]) null)).isEmpty();
    }

    @Test
    void aRecordsKeyMustHaveATextOfItsOwn() throws Exception {
        assertThat(RecordKey.recordKey().of(record(7L))).isEqualTo("7");
        assertThat(RecordKey.recordKey().of(record(new byte[] {'a'}))).isEqualTo("a");
        assertThat(RecordKey.recordKey().of(record(null))).isEmpty();
        assertThatThrownBy(() -> RecordKey.recordKey().of(record(new Object())))
                .hasMessageContaining("java.lang.Object");
    }

    @Test
    void aPositionHasTheTimestamp() throws Exception {
        assertThat(RecordKey.position().of(record(null))).isEqualTo("3-42-1700");
    }
}
