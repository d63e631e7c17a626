package sun.nio.fs;

abstract class WindowsDirectoryStream {
    boolean isOpen;
}
