package dev.jriffle.runtime;

/** NonDex's system properties: three are aliases, and the rest get a message. */
final class NonDexProperties {
    static final String SEED = "nondexSeed";
    static final String MODE = "nondexMode";
    static final String FILTER = "nondexFilter";

    private NonDexProperties() {}

    /** The name under which a setting is given: our own, unless only the alias is set. */
    static String either(String own, String alias) {
        return System.getProperty(own) == null && System.getProperty(alias) != null ? alias : own;
    }

    static void nameIgnored() {
        for (Object key : System.getProperties().keySet().toArray()) {
            boolean isAlias = key.equals(SEED) || key.equals(MODE) || key.equals(FILTER);
            if (key instanceof String && ((String) key).startsWith("nondex") && !isAlias) {
                Boot.say("-D" + key + " has no counterpart on the boot jar and is ignored; see docs/nondex.md");
            }
        }
    }
}
