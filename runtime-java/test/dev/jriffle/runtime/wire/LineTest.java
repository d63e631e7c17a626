package dev.jriffle.runtime.wire;

import static org.junit.jupiter.api.Assertions.assertEquals;
import org.junit.jupiter.api.Test;

class LineTest {
    @Test
    void emptyFieldsAreLeftOutOnlyAtTheEnd() {
        assertEquals("k\t\tthreaded", new Line("k", "", "threaded").stack().subject("").toString());
        assertEquals("k\tT\ta\t\t\t\t\t\tpath", new Line("k", "T", "a").extra(1, "path").toString());
    }

    @Test
    void eachItemIsEndedSoThatAnEmptyOneCounts() {
        Line line = new Line("k", "T", "a").varied("").stock("x", "y").subject("s").stack("f").extraList(0, "o");
        assertEquals("k\tT\ta\tf|\ts\tx|y|\t|\to|", line.toString().replace(Line.ITEM_END, '|'));
    }

    @Test
    void noTextCanEndAnItemAFieldOrTheLine() {
        String awkward = "1\t2\n3\r4" + Line.ITEM_END + "\u00e9";
        Line line = new Line("k", awkward, awkward).stack(awkward).subject(awkward).extra(0, awkward);
        assertEquals("k\t?\t?\t?|\t?\t\t\t?", line.toString().replace("1 2 3 4 \u00e9", "?").replace(Line.ITEM_END, '|'));
    }
}
