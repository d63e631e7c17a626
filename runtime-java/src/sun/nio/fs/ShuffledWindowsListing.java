package sun.nio.fs;

import dev.jriffle.runtime.collections.Choices;
import dev.jriffle.runtime.collections.Listing;
import java.nio.file.Path;
import java.util.Iterator;

final class ShuffledWindowsListing extends Listing {
    private final WindowsDirectoryStream stream;

    private ShuffledWindowsListing(Iterator<Path> stock, WindowsDirectoryStream stream, String api) {
        super(stock, api);
        this.stream = stream;
    }

    static Iterator<Path> wrap(Iterator<Path> stock, WindowsDirectoryStream stream, String api) {
        return Choices.isOn() ? new ShuffledWindowsListing(stock, stream, api) : stock;
    }

    @Override
    protected boolean isOpen() {
        return stream.isOpen;
    }
}
