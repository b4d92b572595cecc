package dev.bloomery.spring.internal.listeners;

import dev.bloomery.dedup.internal.delivery.KeyText;
import dev.bloomery.spring.internal.Formula;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.expression.spel.ast.OpPlus;

/**
 * A message's key by SpEL. It refuses what would give different messages one key, and so lose all but the first.
 *
 * <p>Ledgers store the text: the parts joined by {@code ||}, with {@code \} and {@code |} escaped in all but the last.
 * For a tag and {@code KEYS}, that is {@link dev.bloomery.rocketmq.MessageKey#tagAndKeys}.
 */
final class SpelKey {
    private final Formula formula;

    /** {@code list} is an example of a key of two parts. */
    SpelKey(String text, List<String> variables, String list) {
        formula = new Formula(text, variables.stream().collect(Collectors.toMap(name -> name, variables::indexOf)), "");
        if (variables.stream().noneMatch(formula::uses)) {
            throw new IllegalArgumentException(
                    "key is \"" + text + "\"; it must use #" + String.join(" or #", variables));
        }
        if (formula.has(OpPlus.class)) {
            throw new IllegalArgumentException(
                    "key is \"" + text + "\", but + turns a missing part into \"null\", which"
                            + " different messages would share. Write a list: " + list);
        }
    }

    boolean uses(String variable) {
        return formula.uses(variable);
    }

    /** Takes the variables' values, in their order. */
    @Nullable
    String of(@Nullable Object... values) {
        Object key = formula.evaluate(values, null);
        List<?> parts = key instanceof List<?> list ? list : Collections.singletonList(key);
        StringJoiner joined = new StringJoiner("||");
        for (int i = 0; i < parts.size(); i++) {
            String part = KeyText.of(parts.get(i));
            if (part.isBlank()) {
                return null;
            }
            joined.add(i == parts.size() - 1 ? part : KeyText.escape(part));
        }
        return joined.toString();
    }
}
