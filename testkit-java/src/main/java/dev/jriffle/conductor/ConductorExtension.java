package dev.jriffle.conductor;

import java.lang.reflect.Method;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/** For JUnit 5's {@code ExtendWith}: conducts the {@link Threaded} methods between {@code BeforeEach} and each test's body. */
public final class ConductorExtension implements InvocationInterceptor {
    public ConductorExtension() {}

    @Override
    public void interceptTestMethod(
            Invocation<Void> body, ReflectiveInvocationContext<Method> call, ExtensionContext context) throws Throwable {
        Method test = call.getExecutable();
        if (test.isAnnotationPresent(Repeat.class) || call.getTargetClass().isAnnotationPresent(Repeat.class)) {
            throw new ExtensionConfigurationException("@Repeat is for JUnit 4: use @RepeatedTest on " + test.getName());
        }
        ThreadedMethods.conduct(context.getRequiredTestInstance(), test.getName(), body::proceed);
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> body, ReflectiveInvocationContext<Method> call, ExtensionContext context) throws Throwable {
        interceptTestMethod(body, call, context);
    }
}
