package sun.nio.fs;

abstract class UnixDirectoryStream {
    abstract boolean isOpen();
}
