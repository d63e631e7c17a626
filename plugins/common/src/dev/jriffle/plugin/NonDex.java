package dev.jriffle.plugin;

import java.util.Locale;

/** What NonDex's options mean here. */
final class NonDex {
    static final String PREFIX = "nondex";
    /** All that NonDex varies. */
    static final String KIND = "collections";

    private NonDex() {}

    /** The option that {@code name} is an alias of, or null. */
    static Option counterpart(String name) {
        switch (name) {
            case "nondexSeed":
                return Option.SEED;
            case "nondexRuns":
                return Option.RUNS;
            case "nondexMode":
                return Option.MODE;
            case "nondexFilter":
                return Option.API_PATTERN;
            case "nondexDir":
                return Option.OUT;
            default:
                return null;
        }
    }

    static String mode(String value) throws JriffleException {
        switch (value.toUpperCase(Locale.ROOT)) {
            case "ONE":
                return "stable";
            case "FULL":
                return "full";
            default:
                throw new JriffleException("nondexMode is '" + value + "': use ONE or FULL");
        }
    }

    /** The warning for an option that has no counterpart. */
    static String ignored(String name) {
        return name + " is ignored: " + reason(name);
    }

    private static String reason(String name) {
        switch (name) {
            case "nondexStart":
            case "nondexEnd":
                return "choices are not numbered; debugging prints a command that changes only the guilty ones";
            case "nondexRerun":
                return "each failure is repeated for its verdict, and its execution ID replays it";
            case "nondexRunsWithoutShuffling":
                return "there is one stock run, and each failure is repeated unshuffled";
            case "nondexExecid":
                return "an execution is named by its mode and seed, such as stable-42";
            case "nondexRunId":
                return "a results folder holds one run; choose the folder with jriffle.out";
            case "nondexLogging":
                return "there are no log levels; the logs are in the results folder";
            case "nondexPrintstack":
                return "debugging records the stack of each cause";
            case "nondexJarDir":
                return "boot jars are kept in the user's cache, or in JRIFFLE_CACHE_DIR";
            default:
                return "the aliases are nondexSeed, nondexRuns, nondexMode, nondexFilter and nondexDir";
        }
    }
}
