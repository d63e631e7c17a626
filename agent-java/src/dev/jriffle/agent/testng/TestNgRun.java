package dev.jriffle.agent.testng;

import dev.jriffle.agent.jvm.Reflect;
import dev.jriffle.agent.protocol.Events;
import dev.jriffle.agent.protocol.Failures;
import dev.jriffle.agent.protocol.Rows;
import dev.jriffle.agent.protocol.Selection;
import dev.jriffle.agent.protocol.Subject;
import dev.jriffle.agent.run.DeclaredOrder;
import dev.jriffle.agent.run.Running;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Follows the top run under TestNG, as its listener. */
public final class TestNgRun extends Reflect.Listener {
    public static final String FRAMEWORK = "testng";

    private static final int SUCCESS = 1;
    private static final int FAILURE = 2;
    private static final int SUCCESS_PERCENTAGE_FAILURE = 4;

    /** What one thread is doing. TestNG's own class events come before {@code @AfterClass}, so they are of no use. */
    private static final class Worker {
        Running openClass;
        Running test;
        Object lastResult;
    }

    private final List<Worker> workers = new ArrayList<>();
    /** The position of each method in the list that the interceptor gave. */
    private final Map<Object, Integer> ranks = Collections.synchronizedMap(new IdentityHashMap<Object, Integer>());
    private final List<Throwable> configurationFailures = new ArrayList<>();
    private final ThreadLocal<Worker> worker = new ThreadLocal<Worker>() {
        @Override
        protected Worker initialValue() {
            Worker created = new Worker();
            synchronized (workers) {
                workers.add(created);
            }
            return created;
        }
    };

    void listenTo(Object testNg) {
        ClassLoader loader = testNg.getClass().getClassLoader();
        Reflect.call(testNg, "addListener",
                as(loader, "org.testng.ITestListener", "org.testng.IInvokedMethodListener"));
        // TestNG 7 orders tests differently once there is an interceptor.
        if (Selection.restricts()) {
            Reflect.call(testNg, "addListener", as(loader, "org.testng.IMethodInterceptor"));
        }
    }

    /** @param method an ITestNGMethod */
    static Subject classOf(Object method) {
        Object testClass = Reflect.call(method, "getTestClass");
        Class<?> type = (Class<?>) Reflect.call(testClass != null ? testClass : method, "getRealClass");
        return Subject.ofRoot(FRAMEWORK, type);
    }

    @Override
    protected Object on(String event, Object[] arguments) {
        try {
            switch (event) {
                case "intercept":
                    return intercept((List<?>) arguments[0]);
                case "beforeInvocation":
                case "afterInvocation":
                    // TestNG 7 calls an overload with the context as well.
                    if (arguments.length == 2 && (Boolean) Reflect.call(arguments[0], "isConfigurationMethod")) {
                        configuration(Reflect.call(arguments[0], "getTestMethod"), event.startsWith("after") ? arguments[1] : null);
                    }
                    break;
                case "onTestSuccess":
                case "onTestFailure":
                case "onTestFailedWithTimeout":
                case "onTestSkipped":
                    outsideInvocation(arguments[0]);
                    break;
                case "onFinish":
                    closeClasses();
                    break;
                default:
                    break;
            }
            return null;
        } catch (Throwable e) {
            Events.hookFailed(e);
            return event.equals("intercept") ? arguments[0] : null;
        }
    }

    void invoking(Object method, Object[] arguments, int index) {
        Worker current = worker.get();
        Subject owner = classOf(method);
        String name = Reflect.text(method, "getMethodName");
        Subject test = owner.test(name, "", name);
        if (hasDataProvider(method)) {
            test = owner.test(name, "[" + index + "]", name).withRow(arguments == null ? null : Rows.ofArguments(arguments));
        }
        if (declaresOrder(method)) {
            DeclaredOrder.note(owner);
        }
        Running around = moveTo(current, owner);
        if (current.test != null) {
            // An exception left the last invocation.
            current.test.skip(true);
            current.test.end();
        }
        List<String> groups = Arrays.asList((String[]) Reflect.call(method, "getGroups"));
        current.test = Running.startTest(test.declaredBy(declarationOf(method)).withTags(groups), around, false);
    }

    void invoked(Object result) {
        Worker current = worker.get();
        Running test = current.test;
        if (test != null) {
            current.test = null;
            current.lastResult = result;
            int status = statusOf(result);
            if (status == FAILURE) {
                test.fail(thrownBy(result));
            } else if (status != SUCCESS && status != SUCCESS_PERCENTAGE_FAILURE) {
                test.skip(isBlocked(thrownBy(result)));
            }
            test.end();
        }
    }

    /** Leaves of the methods that are ready those that come next in the pass, with no other between them. */
    void keepNext(List<?> ready) {
        if (ready.size() < 2 || !ranks.keySet().containsAll(ready)) {
            return;
        }
        ready.sort(Comparator.comparing(ranks::get));
        int count = 1;
        while (count < ready.size() && ranks.get(ready.get(count)) == ranks.get(ready.get(0)) + count) {
            count++;
        }
        ready.subList(count, ready.size()).clear();
    }

    private List<Object> intercept(List<?> instances) {
        List<Object> selected = TestNgSelection.narrow(instances);
        ranks.clear();
        for (Object instance : selected) {
            ranks.put(Reflect.call(instance, "getMethod"), ranks.size());
        }
        return selected;
    }

    /** @param thrown null where TestNG 6 gives no reason for a skip */
    private boolean isBlocked(Throwable thrown) {
        synchronized (configurationFailures) {
            return thrown == null ? !configurationFailures.isEmpty() : !Failures.isAssumption(thrown);
        }
    }

    void closeClasses() {
        synchronized (workers) {
            for (Worker each : workers) {
                if (each.openClass != null) {
                    each.openClass.end();
                    each.openClass = null;
                }
            }
        }
    }

    /** @param result null before the method runs */
    private void configuration(Object method, Object result) {
        Worker current = worker.get();
        Running running = current.test != null ? current.test : moveTo(current, classOf(method));
        Throwable thrown = result == null ? null : thrownBy(result);
        if (thrown != null && !isSkip(thrown) && !isKnown(thrown)) {
            synchronized (configurationFailures) {
                configurationFailures.add(thrown);
            }
            running.fail(Reflect.isA(thrown, "java.lang.reflect.InvocationTargetException") ? thrown.getCause() : thrown);
        }
    }

    /** A result that no invocation gave: a dependency or a data provider failed, or TestNG ran a JUnit test. */
    private void outsideInvocation(Object result) {
        Worker current = worker.get();
        if (current.test != null || current.lastResult == result) {
            return;
        }
        current.lastResult = result;
        Object method = Reflect.call(result, "getMethod");
        Subject owner = classOf(method);
        String name = Reflect.text(method, "getMethodName");
        Throwable thrown = thrownBy(result);
        int status = statusOf(result);
        // TestNG only skips a test whose data provider throws. For a failed dependency it makes a plain Throwable.
        boolean providerFailed = thrown != null && thrown.getClass() != Throwable.class && !isSkip(thrown) && !isKnown(thrown)
                && hasDataProvider(method);
        Running test = Running.startTest(owner.test(name, "", name), moveTo(current, owner), false);
        if (status == FAILURE || providerFailed) {
            test.fail(thrown);
        } else if (status != SUCCESS) {
            test.skip(isBlocked(thrown));
        }
        test.end();
    }

    private Running moveTo(Worker current, Subject owner) {
        synchronized (workers) {
            if (current.openClass == null || !current.openClass.subject.className.equals(owner.className)) {
                if (current.openClass != null) {
                    current.openClass.end();
                }
                current.openClass = Running.startClass(owner, null);
            }
            return current.openClass;
        }
    }

    /** TestNG repeats a configuration method's failure in the results of all that it then skips. */
    private boolean isKnown(Throwable thrown) {
        synchronized (configurationFailures) {
            for (Throwable known : configurationFailures) {
                if (known == thrown || known.getCause() == thrown) {
                    return true;
                }
            }
            return false;
        }
    }

    private static boolean declaresOrder(Object method) {
        return (Integer) Reflect.call(method, "getPriority") != 0 || ((String[]) Reflect.call(method, "getMethodsDependedUpon")).length > 0
                || ((String[]) Reflect.call(method, "getGroupsDependedUpon")).length > 0;
    }

    /** Null for a constructor. */
    private static Method declarationOf(Object method) {
        return (Method) Reflect.call(Reflect.call(method, "getConstructorOrMethod"), "getMethod");
    }

    private static boolean hasDataProvider(Object method) {
        Method declared = declarationOf(method);
        if (declared == null || declared.getParameterCount() == 0) {
            return false;
        }
        Class<?> type = classOf(method).type;
        for (Annotation[] annotations : new Annotation[][] {declared.getAnnotations(), type.getAnnotations()}) {
            for (Annotation annotation : annotations) {
                if (annotation.annotationType().getName().equals("org.testng.annotations.Test")
                        && !Reflect.text(annotation, "dataProvider").isEmpty()) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean isSkip(Throwable thrown) {
        return Reflect.isA(thrown, "org.testng.SkipException") || Reflect.isA(thrown.getCause(), "org.testng.SkipException");
    }

    private static int statusOf(Object result) {
        return (Integer) Reflect.call(result, "getStatus");
    }

    private static Throwable thrownBy(Object result) {
        return (Throwable) Reflect.call(result, "getThrowable");
    }
}
