package java.io;

abstract class FileSystem {
    abstract String[] list(File folder);
}
