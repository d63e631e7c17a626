package java.io;

import dev.jriffle.runtime.collections.Results;

final class ShuffledFileSystem {
    private ShuffledFileSystem() {}

    /** Every {@code list} and {@code listFiles} goes through this one call, before any filter. */
    static String[] list(FileSystem files, File folder, String api) {
        return (String[]) Results.bySortedName(files.list(folder), api);
    }
}
