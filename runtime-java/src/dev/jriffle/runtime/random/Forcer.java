package dev.jriffle.runtime.random;

import dev.jriffle.runtime.Frames;
import dev.jriffle.runtime.Harness;
import dev.jriffle.runtime.Mix;
import dev.jriffle.runtime.Scope;
import dev.jriffle.runtime.Slot;
import dev.jriffle.runtime.ThreadState;
import dev.jriffle.runtime.wire.Atom;
import dev.jriffle.runtime.wire.Line;
import dev.jriffle.runtime.wire.Settings;
import java.util.concurrent.atomic.AtomicLong;

/** Decides whether a draw is forced, and to which position. */
final class Forcer {
    /** In one test. Each costs a stack trace. */
    private static final int MOST_LOOKS = 4096;
    /** They draw only for their caller. Any other class of the JDK draws for its own ends. */
    private static final String[] CONDUITS = {
        "java.util.", "java.math.BigInteger", "java.lang.Iterable", "java.lang.ThreadLocal", "java.lang.invoke.", "java.lang.reflect.",
        "jdk.internal.util.random.", "jdk.internal.reflect.", "sun.reflect.", "dev.jriffle.runtime.",
    };
    /** They name the classes that they generate at random. */
    private static final String[] MOCKING = {"org.mockito.", "net.bytebuddy."};

    final Generators unseeded = new Generators();
    volatile int repeats;

    private final Settings settings;
    private final AtomicLong noise = new AtomicLong(Mix.of(System.nanoTime(), System.currentTimeMillis()));
    private final Slot<ScopeDraws> scopes = new Slot<ScopeDraws>() {
        @Override
        protected ScopeDraws create() {
            return new ScopeDraws(new Pattern(settings.seed(), settings.place()));
        }
    };

    private static final class ScopeDraws {
        Pattern pattern;
        int looks;
        /** The position of the first sample that others are to repeat. */
        Long anchor;

        ScopeDraws(Pattern pattern) {
            this.pattern = pattern;
        }
    }

    /** A draw that is forced. */
    static final class Forced {
        final long position;
        private final Line line;

        /** @param weight how much likelier a real generator is to give this value than we were */
        Forced(long position, double weight, Line line) {
            this.position = position;
            this.line = line.extra(0, Double.toString(weight));
        }

        /** @param call as the program wrote it, such as {@code nextInt(500)} */
        <T> T gives(String call, T value) {
            line.subject(call).varied(String.valueOf(value)).write();
            return value;
        }
    }

    Forcer(Settings settings) {
        this.settings = settings;
    }

    void restartScope() {
        Scope scope = ThreadState.current().ownScope();
        if (scope != null) {
            scopes.of(scope).pattern = new Pattern(settings.seed(), settings.place());
        }
    }

    /**
     * Null to leave the draw alone.
     *
     * @param generator null for one that the JDK keeps to itself
     * @param size how many values the draw can have
     */
    Forced force(String api, Object generator, double size) {
        if (settings.isOnlyChosen() && !settings.mentions(api) || generator != null && !unseeded.holds(generator)) {
            return null;
        }
        ThreadState thread = ThreadState.current();
        Scope scope = Harness.scopeOf(thread);
        if (thread.isInside() || scope == null || scopes.of(scope).looks++ >= MOST_LOOKS) {
            return null;
        }
        StackTraceElement[] stack = Frames.here();
        int site = siteIn(stack);
        if (site < 0) {
            return null;
        }
        synchronized (scopes.of(scope)) {
            return decide(api + "@" + Frames.print(stack[site]), size, stack, site, scope);
        }
    }

    private Forced decide(String apiAtSite, double size, StackTraceElement[] stack, int site, Scope scope) {
        ScopeDraws draws = scopes.of(scope);
        int call = scope.number(apiAtSite);
        boolean isOnce = false;
        for (int at = site; at < stack.length && !Frames.isFramework(stack[at]); at++) {
            isOnce |= stack[at].getMethodName().equals("<clinit>");
        }
        if (Integer.bitCount(call) == 1) {
            // What a static initializer draws may matter to any later test.
            settings.line(isOnce ? "" : scope.name, apiAtSite + "#" + call).write();
        }
        Atom chosen = settings.chosen(apiAtSite, call, scope.name);
        Place place = chosen != null ? Place.named(chosen.value()) : settings.isOnlyChosen() ? null : draws.pattern.next(Frames.hashOf(stack, site), size);
        if (place == null || settings.isControl() || !Harness.admitsChoice(ThreadState.current())) {
            return null;
        }
        String value = chosen == null ? place.name : chosen.value();
        Line line = settings.line(scope.name, apiAtSite + "#" + call + "=" + value).extra(1, Integer.toString(repeats));
        if (!Place.isNear(value)) {
            return new Forced(place.position(size, noise()), Place.chance(size), line.stack(Frames.describe(stack)));
        }
        if (!place.isEnd() && draws.anchor == null) {
            draws.anchor = noise();
            return new Forced(draws.anchor, 1, line);
        }
        long anchor = place == Place.LOW ? 0 : place == Place.HIGH ? -1 : draws.anchor;
        long position = Place.near(anchor, noise(), noise());
        return new Forced(position, Place.weight(anchor, position), line);
    }

    private long noise() {
        return Mix.of(0, noise.incrementAndGet());
    }

    /** The first frame outside the JDK, or -1 if the draw is not the program's own or is part of another draw. */
    static int siteIn(StackTraceElement[] stack) {
        int at = 0;
        while (stack[at].getClassName().startsWith("dev.jriffle.runtime.")) {
            at++;
        }
        for (at++; at < stack.length && Frames.isJdk(stack[at]); at++) {
            String method = stack[at].getMethodName();
            boolean isDraw = method.startsWith("next") || method.startsWith("internalNext") || method.startsWith("bounded") || method.equals("randomUUID");
            if (isDraw || method.equals("<clinit>") || !Frames.isIn(CONDUITS, stack[at])) {
                return -1;
            }
        }
        return at == stack.length || Frames.isFramework(stack[at]) || Frames.isIn(MOCKING, stack[at]) ? -1 : at;
    }
}
