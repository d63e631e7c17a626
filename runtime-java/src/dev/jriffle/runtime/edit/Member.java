package dev.jriffle.runtime.edit;

/** A field or a method that an instruction names. */
public final class Member {
    /** With dots. */
    public final String owner;
    public final String name;
    public final String descriptor;

    Member(String owner, String name, String descriptor) {
        this.owner = owner;
        this.name = name;
        this.descriptor = descriptor;
    }

    /** One letter for each parameter of a method: the index in {@code IJFDL} is that of its typed instructions. */
    public String parameters() {
        StringBuilder kinds = new StringBuilder();
        for (int at = 1; descriptor.charAt(at) != ')'; at++) {
            char first = descriptor.charAt(at);
            while (descriptor.charAt(at) == '[') {
                at++;
            }
            at = descriptor.charAt(at) == 'L' ? descriptor.indexOf(';', at) : at;
            kinds.append(first == '[' ? 'L' : "JFDL".indexOf(first) < 0 ? 'I' : first);
        }
        return kinds.toString();
    }
}
