package dev.jriffle.agent.proof;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;

/** A text with one run of parts that may come in any order, as the helper {@code sortParts} sees it. */
final class Parts {
    final List<String> items = new ArrayList<>();
    private final String separator;
    private final String before;
    private final String after;

    /** @param form the expected text, and then what opens the run, what separates its parts, and what closes it */
    Parts(String[] form, String text) {
        int start = text.indexOf(form[1]) + form[1].length();
        int end = text.lastIndexOf(form[3]);
        boolean hasRun = start >= form[1].length() && end >= start;
        separator = form[2];
        before = hasRun ? text.substring(0, start) : text;
        after = hasRun ? text.substring(end) : "";
        if (hasRun) {
            items.addAll(Arrays.asList(text.substring(start, end).split(Pattern.quote(separator), -1)));
        }
    }

    String with(List<?> others) {
        List<String> texts = new ArrayList<>();
        others.forEach(part -> texts.add((String) part));
        return before + String.join(separator, texts) + after;
    }

    boolean isReordering(Parts other) {
        return sorted().equals(other.sorted());
    }

    private String sorted() {
        List<String> sorted = new ArrayList<>(items);
        Collections.sort(sorted);
        return with(sorted);
    }
}
