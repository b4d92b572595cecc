package dev.bloomery.spring.internal;

import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.expression.ParseException;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpression;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.StandardEvaluationContext;

/** SpEL over a call's arguments. SpEL takes a misspelt variable for null, so the names are checked here. */
public final class Formula {
    private static final SpelExpressionParser PARSER = new SpelExpressionParser();
    private static final int RESULT = -1;

    private final SpelExpression expression;

    /** The variables that it uses, with their positions among the arguments. */
    private final Map<String, Integer> variables = new HashMap<>();

    /** Holds the resolvers, with their caches of reflection, for all evaluations. */
    private final StandardEvaluationContext shared = new StandardEvaluationContext();

    /** The position of the variable that is the whole expression, which then need not be evaluated. */
    private final @Nullable Integer whole;

    public Formula(String text, Map<String, Integer> positions, String hint) {
        try {
            expression = PARSER.parseRaw(text);
        } catch (ParseException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
        nodes(expression.getAST()).filter(VariableReference.class::isInstance).forEach(variable -> {
            Integer position = positions.get(name(variable));
            if (position != null) {
                variables.put(name(variable), position);
            } else if (!name(variable).equals("this")) {
                throw new IllegalArgumentException("\"%s\" uses #%s, but there are only %s%s"
                        .formatted(text, name(variable), new TreeSet<>(positions.keySet()), hint));
            }
        });
        whole = expression.getAST() instanceof VariableReference only ? variables.get(name(only)) : null;
        shared.applyDelegatesTo(new StandardEvaluationContext()); // Creates them, on one thread.
    }

    /** With the variables that Spring's own annotations have. */
    public static Formula over(Method method, String text, boolean withResult) {
        Map<String, Integer> positions = new HashMap<>();
        String[] names = new DefaultParameterNameDiscoverer().getParameterNames(method);
        for (int i = 0; i < method.getParameterCount(); i++) {
            if (names != null) {
                positions.put(names[i], i);
            }
            positions.putIfAbsent("p" + i, i);
            positions.putIfAbsent("a" + i, i);
        }
        if (withResult && method.getReturnType() != void.class) {
            positions.put("result", RESULT);
        }
        return new Formula(text, positions, names == null ? ". Compile with -parameters to use their names." : "");
    }

    private static Stream<SpelNode> nodes(SpelNode node) {
        return Stream.concat(
                Stream.of(node),
                IntStream.range(0, node.getChildCount())
                        .mapToObj(node::getChild)
                        .flatMap(Formula::nodes));
    }

    private static String name(SpelNode variable) {
        return variable.toStringAST().substring(1);
    }

    public boolean uses(String variable) {
        return variables.containsKey(variable);
    }

    public boolean usesArgument(int position) {
        return variables.containsValue(position);
    }

    /** Whether the expression is that argument and nothing else. */
    public boolean isArgument(int position) {
        return whole != null && whole == position;
    }

    public boolean has(Class<? extends SpelNode> operator) {
        return nodes(expression.getAST()).anyMatch(operator::isInstance);
    }

    public @Nullable Object evaluate(@Nullable Object[] arguments, @Nullable Object result) {
        if (whole != null) {
            return whole == RESULT ? result : arguments[whole];
        }
        StandardEvaluationContext context = new StandardEvaluationContext();
        shared.applyDelegatesTo(context);
        variables.forEach((name, at) -> context.setVariable(name, at == RESULT ? result : arguments[at]));
        return expression.getValue(context);
    }
}
