package dev.jriffle.runtime.machine;

import dev.jriffle.runtime.ClassEdits;
import dev.jriffle.runtime.edit.ClassFile;
import dev.jriffle.runtime.edit.Code;
import dev.jriffle.runtime.edit.Opcodes;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;

/** Hooks the calls that may read a weak reference. The VM has its own code for {@code Reference.get}, so no rule can. */
final class WeakReads implements ClassEdits.Edit {
    private static final String GET = "get";
    private static final String TYPE = "()Ljava/lang/Object;";

    @Override
    public void apply(ClassFile file, ProtectionDomain domain) {
        List<String> owners = new ArrayList<>();
        for (String owner : file.pool.ownersOf(GET, TYPE)) {
            // Only the hook can tell whether one of the program's own classes is a reference.
            if (!owner.startsWith("java.") || owner.equals("java.lang.ref.WeakReference") || owner.equals("java.lang.ref.Reference")) {
                owners.add(owner);
            }
        }
        if (!owners.isEmpty() && !Garbage.keepsOwnCaches(file.name())) {
            int hook = file.pool.addMethod(JriffleGarbage.class, "reading", "(Ljava/lang/Object;)V");
            file.insertBeforeCalls(owners, GET, TYPE, false, new Code().plain(Opcodes.DUP).with(Opcodes.INVOKESTATIC, hook));
        }
    }
}
