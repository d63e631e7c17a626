package dev.jriffle.runtime.collections;

import dev.jriffle.runtime.Mix;
import dev.jriffle.runtime.wire.Atom;
import dev.jriffle.runtime.wire.Settings;
import dev.jriffle.runtime.wire.Stderr;

/** What the plan asks of this kind, with the system properties that are short for its entries. */
final class Execution {
    private static final String NONDEX_SEED = "nondexSeed";
    private static final String NONDEX_MODE = "nondexMode";
    private static final String NONDEX_FILTER = "nondexFilter";
    private static final long FRESH_SEEDS = 1_000_000_000L;

    final int mode;
    final long seed;
    /** Seeds the choices that are not chosen, where the stock JDK has no fixed answer to give. */
    final long othersSeed;
    final boolean isControl;
    /** Null when every call is shuffled. */
    final Filter filter;

    private Execution(Settings settings) {
        Atom id = settings.get("id");
        mode = parseMode(id, settings.mode());
        seed = settings.seed();
        if (settings.has("mode") && modeOf(settings.get("mode")) != mode) {
            throw settings.get("mode").malformed("it contradicts -Djriffle.id=" + id.value());
        }
        if (settings.has("seed") && seedOf(settings.get("seed")) != seed) {
            throw settings.get("seed").malformed("it contradicts -Djriffle.id=" + id.value());
        }
        othersSeed = settings.has("others") ? seedOf(settings.get("others")) : 0;
        isControl = settings.isControl();
        settings.addShorthand("include", "jriffle.include");
        settings.addShorthand("exclude", "jriffle.exclude");
        settings.addShorthand("pattern", NONDEX_FILTER);
        filter = Filter.of(settings);
    }

    /** Null if only other kinds have an ID. A plan with no ID at all gets one of this kind. */
    static Execution of(Settings settings) {
        nameIgnoredProperties();
        boolean lacksId = settings.plan.leading() == null;
        if (!lacksId && !settings.isOn()) {
            return null;
        }
        if (lacksId || settings.get("id").isShorthand()) {
            settings.addShorthand("mode", "jriffle.mode");
            settings.addShorthand("seed", "jriffle.seed");
        }
        if (lacksId) {
            settings.addShorthand("mode", NONDEX_MODE);
            settings.addShorthand("seed", NONDEX_SEED);
            int mode = settings.has("mode") ? modeOf(settings.get("mode")) : Mode.STABLE;
            long seed = settings.has("seed") ? seedOf(settings.get("seed")) : freshSeed();
            settings.add("id=" + Mode.name(mode) + "-" + seed, "jriffle.id");
        }
        Execution execution = new Execution(settings);
        String id = Mode.name(execution.mode) + "-" + execution.seed;
        Stderr.say("execution " + id + " (replay with -Djriffle.id=" + id + ")", lacksId && !settings.has("seed"));
        return execution;
    }

    private static int modeOf(Atom setting) {
        // NonDex's name for it.
        boolean isOne = setting.value().equalsIgnoreCase("ONE") && setting.value().equals(System.getProperty(NONDEX_MODE));
        return isOne ? Mode.STABLE : parseMode(setting, setting.value());
    }

    private static int parseMode(Atom setting, String name) {
        if (Mode.named(name) < 0) {
            throw setting.malformed("the mode must be off, reverse, stable, full, stable2 or full2");
        }
        return Mode.named(name);
    }

    private static long seedOf(Atom setting) {
        return setting.seed(setting.value());
    }

    private static long freshSeed() {
        return (Mix.of(System.nanoTime(), System.currentTimeMillis()) >>> 1) % FRESH_SEEDS;
    }

    private static void nameIgnoredProperties() {
        for (Object key : System.getProperties().keySet().toArray()) {
            boolean isAlias = key.equals(NONDEX_SEED) || key.equals(NONDEX_MODE) || key.equals(NONDEX_FILTER);
            if (key instanceof String && ((String) key).startsWith("nondex") && !isAlias) {
                Stderr.say("-D" + key + " has no counterpart on the boot jar and is ignored; see docs/nondex.md");
            }
        }
    }
}
