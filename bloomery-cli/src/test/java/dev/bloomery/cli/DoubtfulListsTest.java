package dev.bloomery.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Lists whose first rows are unlike the rest. */
class DoubtfulListsTest extends InFolder {
    @Test
    void aWideFirstRowHidesNoOtherWideRow() {
        run(
                        "build -o @f --separator space --no-header --column 2",
                        "127.0.0.1 localhost a b c\n0.0.0.0 d\n0.0.0.0 e\n0.0.0.0 f g\n")
                .warns("more or fewer cells than the 2 on line 2", "(2,");
    }

    @Test
    void aKeyThatEqualsTheColumnsNameDrawsAWarning() {
        run("build -o @f --column password", "123456\npassword\nqwerty\n")
                .warns("line 2 was taken as the header", "leave out --column");
    }

    @Test
    void aPasswordKeepsItsLeadingSpace() {
        run("build -o @f --separator : --no-header --column 2", "bob: hunter2\nada:secret\n")
                .warns("space");
        assertThat(count("query @f", " hunter2\nsecret\n")).isEqualTo(2);
    }
}
