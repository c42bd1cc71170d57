package dev.sonde.model;

import dev.sonde.sample.CallFrame.Kind;

/** Gives classes names that are the same in every run, so that profiles can be compared. */
public final class ClassNames {
    private static final String DIGITS = "0123456789";
    private static final String HEX_DIGITS = DIGITS + "abcdef";

    /** The common bytecode libraries follow these with a random word. */
    private static final String[] GENERATED = {"$ByteBuddy$", "$MockitoMock$", "$HibernateProxy$", "CGLIB$$"};

    private static final String[] PRIMITIVES = {"boolean", "byte", "char", "short", "int", "long", "float", "double"};

    private ClassNames() {}

    /** From the VM's form, such as {@code a/B$$Lambda+0x00007f00}, to {@code a.B$$Lambda}. */
    public static String readable(String internal) {
        String name = withoutAddress(internal.replace('/', '.'));
        return name.indexOf('$') < 0 ? name : withoutRandomWord(withoutProxyNumbers(name));
    }

    /** From a class's name or signature, such as {@code [[I}, to the form of source code: {@code int[][]}. */
    public static String readableType(String internal) {
        String element = internal.substring(internal.lastIndexOf('[') + 1);
        int dimensions = internal.length() - element.length();
        int primitive = dimensions > 0 && element.length() == 1 ? "ZBCSIJFD".indexOf(element) : -1;
        String name = primitive >= 0
                ? PRIMITIVES[primitive]
                : readable(element.endsWith(";") ? element.substring(1, element.length() - 1) : element);
        return SnippetFrames.className(name).concat("[]".repeat(dimensions));
    }

    /** A lock of {@code java.util.concurrent} parks its threads on a nested class, such as {@code NonfairSync}. */
    public static String lockAround(String name) {
        return name.endsWith("Sync") && name.lastIndexOf('$') > 0 ? name.substring(0, name.lastIndexOf('$')) : name;
    }

    /** The frame of a stack trace, which does not say how its method was running. */
    public static Frame frame(StackTraceElement element) {
        return Frame.method(
                readable(element.getClassName()),
                element.getMethodName(),
                "",
                Math.max(Frame.NO_LINE, element.getLineNumber()),
                element.isNativeMethod() ? Kind.NATIVE : Kind.COMPILED);
    }

    /** The VM adds its address to the name of a hidden class. */
    private static String withoutAddress(String name) {
        String stem = without(HEX_DIGITS, name);
        return stem.endsWith("+0x") || stem.endsWith(".0x") ? stem.substring(0, stem.length() - 3) : name;
    }

    /** Proxies, and the modules that hold them, are numbered in the order in which they are made. */
    private static String withoutProxyNumbers(String name) {
        String proxy = "$Proxy";
        String stem = without(DIGITS, name);
        if (!stem.endsWith('.' + proxy) && !stem.equals(proxy)) {
            return name;
        }
        String module = without(DIGITS, stem.substring(0, Math.max(0, stem.length() - proxy.length() - 1)));
        return module.endsWith("jdk.proxy") ? module + '.' + proxy : stem;
    }

    private static String withoutRandomWord(String name) {
        for (String mark : GENERATED) {
            int at = name.indexOf(mark);
            if (at >= 0) {
                return without("$", name.substring(0, at + mark.length()));
            }
        }
        return name;
    }

    private static String without(String lastCharacters, String name) {
        int end = name.length();
        while (end > 0 && lastCharacters.indexOf(name.charAt(end - 1)) >= 0) {
            end--;
        }
        return name.substring(0, end);
    }
}
