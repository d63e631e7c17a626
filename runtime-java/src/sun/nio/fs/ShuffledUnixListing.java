package sun.nio.fs;

import dev.jriffle.runtime.collections.Choices;
import dev.jriffle.runtime.collections.Listing;
import java.nio.file.Path;
import java.util.Iterator;

final class ShuffledUnixListing extends Listing {
    private final UnixDirectoryStream stream;

    private ShuffledUnixListing(Iterator<Path> stock, UnixDirectoryStream stream, String api) {
        super(stock, api);
        this.stream = stream;
    }

    static Iterator<Path> wrap(Iterator<Path> stock, UnixDirectoryStream stream, String api) {
        return Choices.isOn() ? new ShuffledUnixListing(stock, stream, api) : stock;
    }

    @Override
    protected boolean isOpen() {
        return stream.isOpen();
    }
}
