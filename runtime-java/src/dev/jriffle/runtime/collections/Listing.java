package dev.jriffle.runtime.collections;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;

/** The iterator of a directory stream: reads the whole folder at first use, then hands it out in order. */
public abstract class Listing implements Iterator<Path> {
    private final Iterator<Path> stock;
    private final String api;
    private DirectoryStream.Filter<? super Path> filter;
    private Object[] entries;
    private int position;
    private Path accepted;
    /** Thrown after the entries that were read before it, as the stock iterator would. */
    private DirectoryIteratorException readError;

    protected Listing(Iterator<Path> stock, String api) {
        this.stock = stock;
        this.api = api;
    }

    protected abstract boolean isOpen();

    /** Puts off the stream's filter, so that it too sees the entries one by one and in order. */
    public static boolean accept(DirectoryStream.Filter<Object> filter, Object entry) throws IOException {
        Listing reading = Choices.isOn() ? ThreadOrders.current().listing : null;
        if (reading == null) {
            return filter.accept(entry);
        }
        reading.filter = filter;
        return true;
    }

    @Override
    public final synchronized boolean hasNext() {
        if (entries == null) {
            entries = Results.bySortedName(readAll(), api);
        }
        while (accepted == null && position < entries.length && isOpen()) {
            Path entry = (Path) entries[position++];
            try {
                accepted = filter == null || filter.accept(entry) ? entry : null;
            } catch (IOException e) {
                throw new DirectoryIteratorException(e);
            }
        }
        if (accepted == null && readError != null && isOpen()) {
            throw readError;
        }
        return accepted != null;
    }

    @Override
    public final synchronized Path next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        Path entry = accepted;
        accepted = null;
        return entry;
    }

    private Object[] readAll() {
        List<Path> read = new ArrayList<>();
        ThreadOrders thread = ThreadOrders.current();
        Listing outer = thread.listing;
        thread.listing = putsOffFilter() ? this : null;
        try {
            while (stock.hasNext()) {
                read.add(stock.next());
            }
        } catch (DirectoryIteratorException e) {
            readError = e;
        } finally {
            thread.listing = outer;
        }
        return read.toArray();
    }

    /** True where the catalogue sends the stream's calls of its filter to {@link #accept}. */
    protected boolean putsOffFilter() {
        return true;
    }
}
