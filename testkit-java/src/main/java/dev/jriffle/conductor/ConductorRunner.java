package dev.jriffle.conductor;

import java.util.List;
import org.junit.runners.BlockJUnit4ClassRunner;
import org.junit.runners.model.FrameworkMethod;
import org.junit.runners.model.InitializationError;
import org.junit.runners.model.Statement;

/** For JUnit 4's {@code RunWith}: conducts the {@link Threaded} methods between {@code Before} and each test's body. */
public class ConductorRunner extends BlockJUnit4ClassRunner {
    public ConductorRunner(Class<?> testClass) throws InitializationError {
        super(testClass);
    }

    @Override
    protected void collectInitializationErrors(List<Throwable> errors) {
        super.collectInitializationErrors(errors);
        try {
            ThreadedMethods.of(getTestClass().getJavaClass());
            computeTestMethods().forEach(this::repetitions);
        } catch (IllegalArgumentException misuse) {
            errors.add(misuse);
        }
    }

    @Override
    protected Statement methodBlock(FrameworkMethod method) {
        int times = repetitions(method);
        return times == 1 ? super.methodBlock(method) : statement(() -> {
            for (int run = 1; run <= times; run++) {
                try {
                    super.methodBlock(method).evaluate();
                } catch (Throwable thrown) {
                    thrown.addSuppressed(new Repetition(run, times));
                    throw thrown;
                }
            }
        });
    }

    @Override
    protected Statement methodInvoker(FrameworkMethod method, Object test) {
        Statement body = super.methodInvoker(method, test);
        return statement(() -> ThreadedMethods.conduct(test, method.getName(), body::evaluate));
    }

    private int repetitions(FrameworkMethod method) {
        Repeat own = method.getAnnotation(Repeat.class);
        Repeat repeat = own != null ? own : getTestClass().getJavaClass().getAnnotation(Repeat.class);
        if (repeat != null && repeat.value() < 1) {
            throw new IllegalArgumentException("@Repeat(" + repeat.value() + ") would never run " + method.getName());
        }
        return repeat == null ? 1 : repeat.value();
    }

    private static Statement statement(Body body) {
        return new Statement() {
            @Override
            public void evaluate() throws Throwable {
                body.run();
            }
        };
    }

    /** A note on the failure, which keeps its own type. */
    private static final class Repetition extends Throwable {
        private static final long serialVersionUID = 1L;

        Repetition(int run, int times) {
            super("in run " + run + " of " + times, null, false, false);
        }
    }
}
