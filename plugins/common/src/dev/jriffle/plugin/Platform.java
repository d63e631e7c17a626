package dev.jriffle.plugin;

import java.util.Locale;

/** Names the artifact that holds the binary for this machine. */
public final class Platform {
    public static final String GROUP = "dev.jriffle";
    public static final String ARTIFACT = "jriffle";
    public static final String VERSION = "0.1.0";
    public static final String EXTENSION = "exe";

    private Platform() {}

    /** Such as linux-x86_64, macos-aarch64 or windows-x86_64. */
    public static String classifier() {
        return system() + "-" + processor();
    }

    public static boolean isWindows() {
        return system().equals("windows");
    }

    /** The message for when the artifact cannot be resolved. */
    public static String noBinary() {
        return "found no jriffle binary for " + classifier() + " ("
                + String.join(":", GROUP, ARTIFACT, VERSION, EXTENSION, classifier())
                + "). Check that the build can reach the repository that holds the plugin. If that has none for this"
                + " platform, build one with `cargo install --path .` in jriffle's sources, and set the property "
                + Binary.PROPERTY + " to its path.";
    }

    static String system() {
        String name = word("os.name");
        return name.startsWith("windows") ? "windows" : name.startsWith("mac") ? "macos" : name;
    }

    private static String processor() {
        String name = word("os.arch");
        return name.equals("amd64") ? "x86_64" : name.equals("arm64") ? "aarch64" : name;
    }

    private static String word(String property) {
        return System.getProperty(property).toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_]", "");
    }
}
