package dev.bloomery.redis.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class NodeActivityTest {
    private final NodeActivity node = new NodeActivity(2000);

    @Test
    void callsToASilentServerShareOneTimeoutAndThenGetATenth() {
        assertThat(node.begin(100)).isEqualTo(2000);
        assertThat(node.begin(600)).isEqualTo(1500);
        assertThat(node.begin(2100)).isEqualTo(200);
        assertThat(node.silentFor(9100)).isEqualTo(9000);
    }

    @Test
    void anyReplyRestoresTheWholeTimeout() {
        node.begin(0);
        node.begin(0);
        node.end(5000);
        assertThat(node.begin(5000)).isEqualTo(2000);
    }

    @Test
    void aServerThatWasAskedNothingIsNotSilent() {
        node.begin(0);
        node.end(1);
        assertThat(node.silentFor(60_000)).isZero();
        assertThat(node.begin(60_000)).isEqualTo(2000);
    }

    @Test
    void aBacklogIsLimitedOnlyOnceTheServerIsSilent() {
        for (int call = 0; call < 5000; call++) {
            assertThat(node.begin(0)).isEqualTo(2000);
        }
        assertThat(node.begin(1999)).isPositive();
        assertThat(node.begin(2000)).isZero();
    }
}
