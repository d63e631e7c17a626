package dev.jriffle.runtime;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;

/** The execution that the system properties ask for. */
final class Settings {
    private static final String ID = "jriffle.id";
    private static final String MODE = "jriffle.mode";
    private static final String SEED = "jriffle.seed";
    private static final String CONTROL = "jriffle.control";
    private static final long FRESH_SEEDS = 1_000_000_000L;

    final int mode;
    /** {@code environment} or {@code timing}, which leave every order alone. Null for {@code collections}. */
    final String otherKind;
    final long seed;
    final boolean seedIsFresh;
    /** The execution does all of its work, and gives only stock results. */
    final boolean isControl;
    /** Null when every call is shuffled. */
    final Filter filter;
    /** Null unless choices are being debugged. */
    final Recorder recorder;

    /** @throws IllegalArgumentException with a message for the user, if a property is malformed */
    Settings(String apiNames) {
        String id = System.getProperty(ID);
        String modeProperty = id == null ? NonDexProperties.either(MODE, NonDexProperties.MODE) : MODE;
        String seedProperty = id == null ? NonDexProperties.either(SEED, NonDexProperties.SEED) : SEED;
        String modeText = System.getProperty(modeProperty);
        String seedText = System.getProperty(seedProperty);
        seedIsFresh = id == null && seedText == null;
        otherKind = id != null && (id.startsWith("environment-") || id.startsWith("timing-")) ? id.substring(0, id.indexOf('-')) : null;
        if (id == null) {
            mode = modeText == null ? Mode.STABLE : parseMode(modeProperty, modeText);
            seed = parseSeed(seedProperty, seedIsFresh ? Long.toString(freshSeed()) : seedText);
        } else {
            int dash = id.indexOf('-');
            if (dash < 0) {
                throw malformed(ID, "expected MODE-SEED, such as stable-42");
            }
            mode = otherKind != null ? Mode.OFF : parseMode(ID, id.substring(0, dash));
            seed = parseSeed(ID, id.substring(dash + 1));
            if (modeText != null && parseMode(MODE, modeText) != mode) {
                throw malformed(MODE, "it contradicts -Djriffle.id=" + id);
            }
            if (seedText != null && parseSeed(SEED, seedText) != seed) {
                throw malformed(SEED, "it contradicts -Djriffle.id=" + id);
            }
        }
        String control = System.getProperty(CONTROL, "false");
        if (!control.equals("true") && !control.equals("false")) {
            throw malformed(CONTROL, "expected true or false");
        }
        isControl = control.equals("true");
        if (otherKind != null && System.getProperty("jriffle." + otherKind) == null) {
            throw malformed(ID, "this kind needs more than a property; use: jriffle run --id " + id);
        }
        filter = Filter.fromProperties(apiNames);
        recorder = Recorder.fromProperties();
    }

    String id() {
        return (otherKind != null ? otherKind : Mode.name(mode)) + "-" + seed;
    }

    static IllegalArgumentException malformed(String property, String cause) {
        return new IllegalArgumentException("bad -D" + property + "=" + System.getProperty(property) + ": " + cause);
    }

    /** The value itself, or what the file holds that it names after an {@code @}. */
    static String textOrFile(String property, String value) {
        if (!value.startsWith("@")) {
            return value;
        }
        try (RandomAccessFile file = new RandomAccessFile(new File(value.substring(1)), "r")) {
            byte[] bytes = new byte[(int) file.length()];
            file.readFully(bytes);
            return new String(bytes, "UTF-8");
        } catch (IOException e) {
            throw malformed(property, e.getMessage());
        }
    }

    private static int parseMode(String property, String text) {
        int mode = property.equals(NonDexProperties.MODE) && text.equalsIgnoreCase("ONE") ? Mode.STABLE : Mode.named(text);
        if (mode < 0) {
            throw malformed(property, "the mode must be off, reverse, stable, full, stable2 or full2");
        }
        return mode;
    }

    static long parseSeed(String property, String text) {
        try {
            return text.startsWith("-") ? Long.parseLong(text) : Long.parseUnsignedLong(text);
        } catch (NumberFormatException e) {
            throw malformed(property, "the seed must be a decimal integer of 64 bits");
        }
    }

    private static long freshSeed() {
        return (Mix.of(System.nanoTime(), System.currentTimeMillis()) >>> 1) % FRESH_SEEDS;
    }
}
