package dev.jriffle.runtime.collections;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.util.Iterator;

/** A directory stream of a file system outside java.base, such as a zip file's. */
public final class ProvidedDirectoryStream implements DirectoryStream<Path> {
    private final DirectoryStream<Path> stock;
    private final String api;
    private volatile boolean closed;

    private ProvidedDirectoryStream(DirectoryStream<Path> stock, String api) {
        this.stock = stock;
        this.api = api;
    }

    /** Only streams of the JDK's own providers are wrapped: nobody can have cast those to their class. */
    public static DirectoryStream<Path> wrap(DirectoryStream<Path> stock, Path folder, String api) {
        if (!Choices.isOn() || stock instanceof SecureDirectoryStream<?>
                || folder.getFileSystem() == FileSystems.getDefault()) {
            return stock;
        }
        String type = stock.getClass().getName();
        return type.startsWith("jdk.") || type.startsWith("com.sun.nio.") ? new ProvidedDirectoryStream(stock, api) : stock;
    }

    @Override
    public Iterator<Path> iterator() {
        return new Listing(stock.iterator(), api) {
            @Override
            protected boolean isOpen() {
                return !closed;
            }

            @Override
            protected boolean putsOffFilter() {
                return false;
            }
        };
    }

    @Override
    public void close() throws IOException {
        closed = true;
        stock.close();
    }
}
