package dev.jriffle.agent.proof;

import dev.jriffle.agent.run.Running;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * One arrival of a test at an assertion that {@code jriffle fix} has loosened. The copy's source runs the assertion in a
 * loop: with the actual value, with each damaged form of it, and with the actual value again. It calls the public methods
 * by reflection, so that it compiles without this class.
 */
public final class AssertionVisit {
    /** An assertion in a hot loop gets its damage on the first visits only. */
    private static final int DAMAGED_VISITS = 200;
    private static final Map<String, Integer> VISITS = new TreeMap<>();

    private final String log;
    private final String site;
    private final String test = Running.currentName();
    /** The object of a fluent assertion, which holds the actual value. */
    private Object subject;
    private Object actual;
    /** Null during the first round. */
    private Iterator<Damage> damages;
    /** Null while the assertion has the actual value. */
    private Damage damage;
    private boolean hasNoticed;

    public AssertionVisit(String log, String site) {
        this.log = log;
        this.site = site;
    }

    public boolean isFirst(Object unused) {
        return damages == null;
    }

    /** The value for this round. {@code given} counts only in the first. */
    public Object value(Object given) {
        actual = damages == null ? given : actual;
        return damage == null ? actual : damage.value;
    }

    /** As {@link #value}, for the assertion objects of AssertJ and Truth. */
    public Object subject(Object given) throws IllegalAccessException {
        subject = damages == null ? given : subject;
        for (Class<?> type = subject.getClass(); type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals("actual")) {
                    field.setAccessible(true);
                    field.set(subject, value(field.get(subject)));
                }
            }
        }
        return subject;
    }

    /** Hears that the assertion has failed. True if no damage is to blame. */
    public boolean isRealFailure(Object unused) {
        hasNoticed = true;
        return damage == null;
    }

    /** Ends the first round. */
    public boolean begin(Object expected) throws IOException {
        StringBuilder lines = new StringBuilder(line("began"));
        List<Order> orders = Order.of(expected, actual);
        if (orders == null) {
            write(lines.toString());
            return false;
        }
        for (Order order : orders) {
            lines.append(line("order", order.group, joined(order.expected), joined(order.actual)));
        }
        write(lines.toString());
        int visits;
        synchronized (VISITS) {
            visits = VISITS.merge(site, 1, Integer::sum);
        }
        damages = (visits <= DAMAGED_VISITS ? Damage.of(expected, actual) : new ArrayList<Damage>()).iterator();
        return advance();
    }

    /** Ends a later round. True if another follows. */
    public boolean again(Object unused) throws IOException {
        if (damage == null) {
            write(line("checked"));
            return false;
        }
        if (!hasNoticed) {
            write(line("accepted", damage.words));
        }
        return advance();
    }

    private boolean advance() {
        damage = damages.hasNext() ? damages.next() : null;
        hasNoticed = false;
        return true;
    }

    private static String joined(List<String> labels) {
        StringBuilder text = new StringBuilder();
        for (String label : labels) {
            text.append(label.replace('\u001f', ' ')).append('\u001f');
        }
        return text.toString();
    }

    private String line(String event, String... details) {
        StringBuilder line = new StringBuilder(event).append('\t').append(site).append('\t').append(plain(test));
        for (String detail : details) {
            line.append('\t').append(plain(detail));
        }
        return line.append('\n').toString();
    }

    private static String plain(String text) {
        return text.replace('\t', ' ').replace('\n', ' ').replace('\r', ' ');
    }

    private void write(String lines) throws IOException {
        try (OutputStream out = new FileOutputStream(log, true)) {
            out.write(lines.getBytes(StandardCharsets.UTF_8));
        }
    }
}
