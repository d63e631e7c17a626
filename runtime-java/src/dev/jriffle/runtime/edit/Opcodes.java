package dev.jriffle.runtime.edit;

/** Those that the edits need by name. */
public final class Opcodes {
    public static final int ACONST_NULL = 1;
    public static final int ICONST_0 = 3;
    public static final int LDC_W = 19;
    public static final int ILOAD = 21;
    public static final int ALOAD_0 = 42;
    public static final int ALOAD_1 = 43;
    public static final int IALOAD = 46;
    public static final int SALOAD = 53;
    public static final int ISTORE = 54;
    public static final int IASTORE = 79;
    public static final int LASTORE = 80;
    public static final int DASTORE = 82;
    public static final int SASTORE = 86;
    public static final int POP = 87;
    public static final int POP2 = 88;
    public static final int DUP = 89;
    public static final int DUP_X2 = 91;
    public static final int DUP2 = 92;
    public static final int DUP2_X1 = 93;
    public static final int DUP2_X2 = 94;
    public static final int IINC = 132;
    public static final int IFEQ = 153;
    public static final int JSR = 168;
    public static final int TABLESWITCH = 170;
    public static final int LOOKUPSWITCH = 171;
    public static final int ARETURN = 176;
    public static final int GETSTATIC = 178;
    public static final int PUTSTATIC = 179;
    public static final int GETFIELD = 180;
    public static final int PUTFIELD = 181;
    public static final int INVOKEVIRTUAL = 182;
    public static final int INVOKESPECIAL = 183;
    public static final int INVOKESTATIC = 184;
    public static final int INVOKEINTERFACE = 185;
    public static final int NEW = 187;
    public static final int MONITORENTER = 194;
    public static final int WIDE = 196;
    public static final int IFNULL = 198;
    public static final int IFNONNULL = 199;
    public static final int GOTO_W = 200;
    public static final int JSR_W = 201;

    /** Of each instruction, ten in a group. 0 stands for one that varies. */
    static final String LENGTHS = "1111111111" + "1111112323" + "3222221111" + "1111111111" + "1111111111" + "1111222221" + "1111111111"
            + "1111111111" + "1111111111" + "1111111111" + "1111111111" + "1111111111" + "1111111111" + "1131111111" + "1111111111"
            + "1113333333" + "3333333332" + "0011111133" + "3333355323" + "1133110433" + "55";

    private Opcodes() {}
}
