package dev.bloomery.internal.kind.counting;

import dev.bloomery.internal.layout.Layout;
import dev.bloomery.internal.layout.Limits;
import dev.bloomery.internal.layout.Shape;

/** The counters of a counting filter: three words for each word of its bit array, one for each binary digit. */
record CounterShape(int words) implements Shape {
    static final int CODE = 3;
    static final int DIGITS = 3;

    static CounterShape of(Layout layout) {
        return new CounterShape(Limits.requireWords((long) layout.words() * DIGITS));
    }

    static CounterShape of(Stored stored) {
        Limits.requireField("counter digits", stored.parameter(), DIGITS, DIGITS);
        return new CounterShape(Limits.requireField("counter words", stored.size(), 1, Integer.MAX_VALUE));
    }

    @Override
    public Stored stored() {
        return new Stored(CODE, DIGITS, words);
    }
}
