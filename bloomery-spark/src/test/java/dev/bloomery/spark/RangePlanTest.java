package dev.bloomery.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.internal.layout.Grid;
import dev.bloomery.internal.layout.Layout;
import dev.bloomery.internal.layout.LineLayout;
import dev.bloomery.internal.layout.Sizing;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RangePlanTest {
    @Test
    void nobodyHoldsMoreThanTheLimitOrAWholeFilterOfSeveralSections() {
        SplittableRandom random = new SplittableRandom(1);
        for (int i = 0; i < 5000; i++) {
            int lines = i == 0 ? Grid.MAX_LINES : (int) Math.pow(Grid.MAX_LINES, random.nextDouble());
            Layout layout = new LineLayout(Grid.atLeast(lines), 1);
            RangePlan plan = RangePlan.of(layout, 1 << random.nextInt(15));
            long fetched = layout.bytes() / plan.ranges() * plan.rangesPerFetch();

            assertThat(layout.grid().sections() % plan.ranges()).isZero();
            assertThat(plan.ranges() % plan.rangesPerFetch()).isZero();
            assertThat(plan.ranges()).isLessThanOrEqualTo(1024);
            assertThat(fetched).isLessThanOrEqualTo(RangePlan.MAX_BYTES);
            assertThat(fetched < layout.bytes()).isEqualTo(layout.bytes() > 256 << 10);
        }
    }

    /** The figures of the manual. */
    @ParameterizedTest
    @CsvSource({"200000000, 2, 16", "2000000000, 2, 256", "2000000000, 800, 1024", "10000000000, 800, 1024"})
    void largeFiltersGetARangeForEachCore(long keys, int cores, int ranges) {
        assertThat(RangePlan.of(Sizing.fastest(keys, 0.01), cores).ranges()).isEqualTo(ranges);
    }
}
