package dev.jriffle.runtime.timing;

import dev.jriffle.runtime.Frames;
import dev.jriffle.runtime.edit.ClassFile;
import dev.jriffle.runtime.edit.Code;
import dev.jriffle.runtime.edit.Member;
import dev.jriffle.runtime.edit.MethodBody;
import dev.jriffle.runtime.edit.Opcodes;
import java.util.List;
import java.util.TreeMap;

/** Puts a hook before the sites of one class. The hook gets the object, the index of an element or 0, and the site's number. */
final class SiteEdit {
    /** Older class files cannot load a class as a constant. */
    private static final int JAVA_5 = 49;

    private final ClassFile file;
    private final String className;
    private final String sourceFile;
    private final List<String> finalFields;
    /** Null to hook every site. */
    private final DelayPlan naming;
    /** How many sites have had each name. */
    private final TreeMap<String, Integer> counts = new TreeMap<>();
    private final int hook;

    private MethodBody method;
    private String methodName;
    private int line;
    /** The fields that this line has read, by their descriptors. One of them is likely the receiver of a call. */
    private final TreeMap<String, String> loaded = new TreeMap<>();

    SiteEdit(ClassFile file, DelayPlan naming, Class<?> hooks) {
        this.file = file;
        this.naming = naming;
        className = file.name();
        sourceFile = file.sourceFile();
        finalFields = file.finalFields();
        hook = file.pool.addMethod(hooks, "reaching", "(Ljava/lang/Object;II)V");
    }

    void apply() {
        for (MethodBody next : file.methods()) {
            method = next;
            methodName = next.name();
            if (!methodName.equals("<clinit>")) {
                editMethod();
            }
        }
    }

    private void editMethod() {
        int[] lines = method.lines();
        line = lines[0];
        if (naming == null && method.isSynchronized() && file.version() >= JAVA_5) {
            Code monitor = method.isStatic() ? new Code().with(Opcodes.LDC_W, file.index()) : new Code().plain(Opcodes.ALOAD_0);
            method.insertAtEntry(call(monitor.plain(Opcodes.ICONST_0), site(Site.ENTER, "monitor", className, "", 0)));
        }
        // Until it has called the constructor above it, a constructor may not pass its own object on.
        int unconstructed = methodName.equals("<init>") ? 1 : 0;
        for (int offset = 0; offset < method.length; offset = method.next(offset)) {
            if (lines[offset] != line) {
                line = lines[offset];
                loaded.clear();
            }
            int opcode = method.opcode(offset);
            Member member = opcode >= Opcodes.GETSTATIC && opcode <= Opcodes.INVOKEINTERFACE ? method.member(offset) : null;
            if (unconstructed > 0) {
                unconstructed += opcode == Opcodes.NEW ? 1 : member != null && member.name.equals("<init>") ? -1 : 0;
            } else if (member == null) {
                editPlain(offset, opcode);
            } else if (opcode <= Opcodes.PUTFIELD) {
                editField(offset, opcode, member);
            } else if (!member.name.equals("<init>")) {
                editCall(offset, opcode, member);
            }
        }
    }

    private void editPlain(int offset, int opcode) {
        if (opcode == Opcodes.MONITORENTER) {
            insert(offset, site(Site.LOCK, "monitor", loadedLike("L"), "", 0), Opcodes.DUP, Opcodes.ICONST_0);
        } else if (opcode >= Opcodes.IALOAD && opcode <= Opcodes.SALOAD) {
            insert(offset, site(Site.READ, "element", loadedLike("["), "", 0), Opcodes.DUP2);
        } else if (opcode == Opcodes.LASTORE || opcode == Opcodes.DASTORE) {
            insert(offset, site(Site.WRITE, "element", loadedLike("["), "", 0), Opcodes.DUP2_X2, Opcodes.POP2, Opcodes.DUP2_X2);
        } else if (opcode >= Opcodes.IASTORE && opcode <= Opcodes.SASTORE) {
            insert(offset, site(Site.WRITE, "element", loadedLike("["), "", 0), Opcodes.DUP_X2, Opcodes.POP, Opcodes.DUP2_X1);
        }
    }

    private void editField(int offset, int opcode, Member field) {
        // Compilers and coverage tools add those with a dollar sign.
        if (field.name.indexOf('$') >= 0 || field.owner.startsWith("java.")) {
            return;
        }
        String subject = field.owner + "." + field.name;
        boolean reads = opcode == Opcodes.GETSTATIC || opcode == Opcodes.GETFIELD;
        if (reads) {
            loaded.put(field.descriptor, subject);
        }
        if (field.owner.equals(className) && finalFields.contains(field.name)) {
            return;
        }
        boolean isStatic = opcode <= Opcodes.PUTSTATIC;
        Site site = site(reads ? Site.READ : Site.WRITE, field.name, subject, "", (isStatic ? subject : field.name).hashCode());
        if (isStatic) {
            insert(offset, site, Opcodes.ACONST_NULL, Opcodes.ICONST_0);
        } else if (reads) {
            insert(offset, site, Opcodes.DUP, Opcodes.ICONST_0);
        } else if (field.descriptor.equals("J") || field.descriptor.equals("D")) {
            insert(offset, site, Opcodes.DUP2_X1, Opcodes.POP2, Opcodes.DUP_X2, Opcodes.ICONST_0);
        } else {
            insert(offset, site, Opcodes.DUP2, Opcodes.POP, Opcodes.ICONST_0);
        }
    }

    private void editCall(int offset, int opcode, Member callee) {
        String target = callee.owner.substring(callee.owner.lastIndexOf('.') + 1) + "." + callee.name;
        String act = opcode == Opcodes.INVOKESTATIC ? JdkCalls.actOnDefaults(callee) : JdkCalls.act(callee);
        if (act == null) {
            if (!callee.owner.startsWith("java.") && !callee.owner.startsWith("[") && !Frames.isFramework(callee.owner)) {
                insert(offset, site(Site.CALL, target, "", "", 0), Opcodes.ACONST_NULL, Opcodes.ICONST_0);
            }
            return;
        }
        if (opcode == Opcodes.INVOKESTATIC) {
            insert(offset, site(act, target, callee.owner, callee.name, Site.DEFAULTS), Opcodes.ACONST_NULL, Opcodes.ICONST_0);
            return;
        }
        Site site = site(act, target, loadedLike("L" + callee.owner.replace('.', '/') + ";"), callee.name, 0);
        if (!isWanted(site)) {
            return;
        }
        // The receiver lies under the arguments, which wait in locals meanwhile.
        String parameters = callee.parameters();
        int first = method.spareLocals(2 * parameters.length());
        Code code = new Code();
        for (int i = parameters.length() - 1; i >= 0; i--) {
            code.local(Opcodes.ISTORE + "IJFDL".indexOf(parameters.charAt(i)), first + 2 * i);
        }
        call(code.plain(Opcodes.DUP, Opcodes.ICONST_0), site);
        for (int i = 0; i < parameters.length(); i++) {
            code.local(Opcodes.ILOAD + "IJFDL".indexOf(parameters.charAt(i)), first + 2 * i);
        }
        method.insertBefore(offset, code);
    }

    private String loadedLike(String descriptorStart) {
        String descriptor = loaded.ceilingKey(descriptorStart);
        return descriptor != null && descriptor.startsWith(descriptorStart) ? loaded.get(descriptor) : "";
    }

    private Site site(String act, String target, String subject, String callee, int member) {
        String name = (className + "." + methodName + "/" + target).replace('#', '_').replace('=', '_');
        int count = counts.getOrDefault(act + name, 0) + 1;
        counts.put(act + name, count);
        String frame = Frames.print(new StackTraceElement(className, methodName, sourceFile, line == 0 ? -1 : line));
        return new Site(act, count == 1 ? name : name + "/" + count, frame, subject, callee, member);
    }

    private boolean isWanted(Site site) {
        return naming == null || naming.names(site.key) || naming.names(site.key(Site.INSIDE)) || naming.names(site.key(Site.RESIZING));
    }

    /** {@code copying} puts the object and the index on top of the stack. */
    private void insert(int offset, Site site, int... copying) {
        if (isWanted(site)) {
            method.insertBefore(offset, call(new Code().plain(copying), site));
        }
    }

    private Code call(Code code, Site site) {
        return code.with(Opcodes.LDC_W, file.pool.addInteger(Site.register(site))).with(Opcodes.INVOKESTATIC, hook);
    }
}
