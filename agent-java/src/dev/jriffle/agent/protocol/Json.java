package dev.jriffle.agent.protocol;

import java.util.Collection;
import java.util.Map;

/** Builds one JSON object. */
final class Json {
    private final StringBuilder text = new StringBuilder(256);

    /** @param value null, a string, a number, a boolean, a Json, or a collection or map of these */
    Json put(String key, Object value) {
        text.append(text.length() == 0 ? "" : ",");
        string(key);
        text.append(':');
        value(value);
        return this;
    }

    /** Leaves out a null. */
    Json putIfKnown(String key, Object value) {
        return value == null ? this : put(key, value);
    }

    @Override
    public String toString() {
        return "{" + text + "}";
    }

    private void value(Object value) {
        if (value instanceof String) {
            string((String) value);
        } else if (value instanceof Collection<?>) {
            String separator = "";
            text.append('[');
            for (Object item : (Collection<?>) value) {
                text.append(separator);
                value(item);
                separator = ",";
            }
            text.append(']');
        } else if (value instanceof Map<?, ?>) {
            Json object = new Json();
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                object.put((String) entry.getKey(), entry.getValue());
            }
            text.append(object);
        } else {
            text.append(value);
        }
    }

    /** Lone surrogates stay unescaped, so that the encoder turns them into question marks. */
    private void string(String value) {
        text.append('"');
        for (int i = 0; i < value.length(); i++) {
            char letter = value.charAt(i);
            if (letter == '"' || letter == '\\') {
                text.append('\\').append(letter);
            } else if (letter < ' ') {
                text.append("\\u00").append(letter >> 4).append(Character.forDigit(letter & 15, 16));
            } else {
                text.append(letter);
            }
        }
        text.append('"');
    }
}
