package dev.sonde.instrument;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sonde.label.Labels;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** The copy of {@link Hook} in {@code java.lang}. Each copy of Sonde has its own, which stays for the JVM's life. */
final class HookClass {
    private final Lookup javaLang;
    private final Class<?> type;
    private final String internalName;

    HookClass(Instrumentation instrumentation) throws IOException, ReflectiveOperationException {
        // As long as the old name, so that the lengths inside the class file stay right.
        internalName = "java/lang/SondeHook" + HexFormat.of().toHexDigits(Labels.MARK >>> 40, 6);
        String template = new String(JdkAccess.classFile(Hook.class), ISO_8859_1);
        javaLang = JdkAccess.into(Object.class, instrumentation);
        type = javaLang.defineClass(
                template.replace(Type.getInternalName(Hook.class), internalName).getBytes(ISO_8859_1));
    }

    /** Sets a field of {@link Hook}. */
    void set(String field, @Nullable Object handler) {
        try {
            javaLang.unreflectVarHandle(type.getDeclaredField(field)).setVolatile(handler);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(field, e);
        }
    }

    /** Writes a call of a method of {@link Hook}. */
    void call(MethodVisitor code, String method, String descriptor) {
        code.visitMethodInsn(Opcodes.INVOKESTATIC, internalName, method, descriptor, false);
    }

    /** A sandbox's class loader may refuse even a class of {@code java.lang}. */
    boolean isVisibleTo(@Nullable ClassLoader loader) {
        try {
            return Class.forName(type.getName(), false, loader) == type;
        } catch (ClassNotFoundException | RuntimeException | LinkageError _) {
            return false;
        }
    }
}
