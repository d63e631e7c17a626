package dev.jriffle.plugin;

import java.util.Arrays;
import java.util.List;

/** A flag of the binary that the plugins offer. The binary checks its value and holds its default. */
public enum Option {
    // scripts/package writes the options here.

    /** The name in a build script. The property is this with {@code jriffle.} in front. */
    public final String key;
    /** What the value stands for, or null for a switch, which is true or false. */
    public final String placeholder;
    public final String description;
    final String flag;
    private final List<String> commands;

    Option(String key, String flag, String placeholder, String description, String... commands) {
        this.key = key;
        this.flag = flag;
        this.placeholder = placeholder;
        this.description = description;
        this.commands = Arrays.asList(commands);
    }

    public String property() {
        return Options.PREFIX + key;
    }

    /** Whether a command of the binary, such as {@code test}, takes this option. */
    public boolean appliesTo(String command) {
        return commands.contains(command);
    }
}
