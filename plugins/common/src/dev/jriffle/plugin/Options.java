package dev.jriffle.plugin;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Turns a plugin's options into the binary's arguments. Unset ones are left out, so jriffle.toml still applies. */
public final class Options {
    static final String PREFIX = "jriffle.";

    private final Map<Option, String> own = new EnumMap<>(Option.class);
    private final Map<Option, String> aliased = new EnumMap<>(Option.class);
    private final Map<Option, String> aliasNames = new EnumMap<>(Option.class);
    private final Consumer<String> warn;

    public Options(Consumer<String> warn) {
        this.warn = warn;
    }

    /** Whether a property is meant for the plugin, and so must not reach the nested build. */
    public static boolean isOurs(String property) {
        return property.startsWith(PREFIX) || property.startsWith(NonDex.PREFIX);
    }

    /** Sets an option, unless the value is null or empty. */
    public Options set(Option option, Object value) {
        if (isSet(value)) {
            own.put(option, value.toString());
        }
        return this;
    }

    /** Sets an option by its NonDex name, or warns that it has no counterpart. jriffle's own name wins. */
    public Options setNonDex(String name, Object value) throws JriffleException {
        Option option = NonDex.counterpart(name);
        if (option == null && value != null) {
            warn.accept(NonDex.ignored(name));
        } else if (isSet(value)) {
            aliased.put(option, option == Option.MODE ? NonDex.mode(value.toString()) : value.toString());
            aliasNames.put(option, name);
        }
        return this;
    }

    /**
     * Takes every {@code jriffle.*} and {@code nondex*} entry, over what was set before.
     *
     * @param handled the {@code jriffle.*} properties that the plugin reads itself; any other unknown one gets a warning
     */
    public Options setProperties(Map<?, ?> properties, List<String> handled) throws JriffleException {
        for (Map.Entry<?, ?> entry : properties.entrySet()) {
            String name = entry.getKey().toString();
            Option option = byProperty(name);
            if (option != null) {
                set(option, entry.getValue());
            } else if (name.startsWith(NonDex.PREFIX)) {
                setNonDex(name, entry.getValue());
            } else if (name.startsWith(PREFIX) && !handled.contains(name)) {
                warn.accept(name + " is ignored: there is no such option");
            }
        }
        return this;
    }

    /** For a goal that has NonDex's name: varies only what NonDex does, unless the kinds were chosen. */
    public Options likeNonDex() {
        own.putIfAbsent(Option.VARY, NonDex.KIND);
        return this;
    }

    /** {@code command} and its flags. One block configures every command, so the options of the others are left out. */
    public List<String> arguments(String command) throws JriffleException {
        List<String> arguments = new ArrayList<>();
        arguments.add(command);
        for (Option option : Option.values()) {
            if (aliased.containsKey(option) && !option.appliesTo(command)) {
                warn.accept(aliasNames.get(option) + " is ignored: it does not apply to " + command);
            } else if (aliased.containsKey(option) && own.containsKey(option)) {
                warn.accept(aliasNames.get(option) + " is ignored: " + option.property() + " is set too");
            }
            String value = own.getOrDefault(option, aliased.get(option));
            if (value != null && option.appliesTo(command)) {
                add(arguments, option, value);
            }
        }
        return arguments;
    }

    private static void add(List<String> arguments, Option option, String value) throws JriffleException {
        if (option.placeholder != null) {
            for (String each : option == Option.ONLY ? value.split(";") : new String[] {value}) {
                // Joined, so that a negative seed is not taken for a flag.
                arguments.add(option.flag + "=" + each);
            }
        } else if (value.equalsIgnoreCase("true")) {
            arguments.add(option.flag);
        } else if (!value.equalsIgnoreCase("false")) {
            throw new JriffleException(option.property() + " is '" + value + "': use true or false");
        }
    }

    private static Option byProperty(String name) {
        for (Option option : Option.values()) {
            if (option.property().equals(name)) {
                return option;
            }
        }
        return null;
    }

    private static boolean isSet(Object value) {
        return value != null && !value.toString().isEmpty();
    }
}
