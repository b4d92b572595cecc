package dev.bloomery.testkit;

import java.lang.reflect.Constructor;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.LifecycleMethodExecutionExceptionHandler;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;
import org.opentest4j.TestAbortedException;

/**
 * In {@code ./test --quick} the testkit refuses to start a server. This extension, which only that run loads, reports a
 * test that was refused as skipped. So tests need no tag that someone could forget. Any other failure stays a failure.
 */
public final class LeaveOutServerTests
        implements ExecutionCondition,
                InvocationInterceptor,
                TestExecutionExceptionHandler,
                LifecycleMethodExecutionExceptionHandler {
    /** Sets the class's static fields first, because JUnit may need them where no handler below is asked. */
    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        Class<?> test = context.getRequiredTestClass();
        try {
            Class.forName(test.getName(), true, test.getClassLoader());
            return ConditionEvaluationResult.enabled("no static field needs a server");
        } catch (ClassNotFoundException | LinkageError failure) {
            if (!isRefusal(failure)) {
                throw new AssertionError(failure);
            }
            return ConditionEvaluationResult.disabled(ServerProcess.REFUSAL);
        }
    }

    @Override
    public <T> T interceptTestClassConstructor(
            Invocation<T> invocation, ReflectiveInvocationContext<Constructor<T>> call, ExtensionContext context)
            throws Throwable {
        try {
            return invocation.proceed();
        } catch (Throwable failure) {
            throw skipIfRefused(failure);
        }
    }

    @Override
    public void handleBeforeAllMethodExecutionException(ExtensionContext context, Throwable failure) throws Throwable {
        throw skipIfRefused(failure);
    }

    @Override
    public void handleBeforeEachMethodExecutionException(ExtensionContext context, Throwable failure) throws Throwable {
        throw skipIfRefused(failure);
    }

    @Override
    public void handleTestExecutionException(ExtensionContext context, Throwable failure) throws Throwable {
        throw skipIfRefused(failure);
    }

    @Override
    public void handleAfterEachMethodExecutionException(ExtensionContext context, Throwable failure) throws Throwable {
        afterTest(context, failure);
    }

    @Override
    public void handleAfterAllMethodExecutionException(ExtensionContext context, Throwable failure) throws Throwable {
        afterTest(context, failure);
    }

    /** The clean-up of a test that was refused may fail, because it closes what was never opened. */
    private static void afterTest(ExtensionContext context, Throwable failure) throws Throwable {
        if (context.getExecutionException()
                .filter(LeaveOutServerTests::isRefusal)
                .isEmpty()) {
            throw skipIfRefused(failure);
        }
    }

    private static Throwable skipIfRefused(Throwable failure) {
        return isRefusal(failure) ? new TestAbortedException(ServerProcess.REFUSAL, failure) : failure;
    }

    /** Goes by the message, because only that is left when a class whose static field was refused is used again. */
    private static boolean isRefusal(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (String.valueOf(cause.getMessage()).contains(ServerProcess.REFUSAL)) {
                return true;
            }
        }
        return false;
    }
}
