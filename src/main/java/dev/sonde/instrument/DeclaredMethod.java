package dev.sonde.instrument;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** A method of a class file, which was written in the source code: no bridge, and no body of a lambda. */
record DeclaredMethod(String name, String descriptor, int access) {
    private static final int NEWEST_VERSION = Opcodes.V28;
    private static final int VERSION_OFFSET = 6;

    /** It reads a class file of any version, so that the methods of one that is too new can be named. */
    static ClassReader outlineOf(byte[] classFile) {
        byte[] readable = classFile;
        if (isTooNew(classFile)) {
            readable = classFile.clone();
            ByteBuffer.wrap(readable).putShort(VERSION_OFFSET, (short) NEWEST_VERSION);
        }
        return new ClassReader(readable);
    }

    static List<DeclaredMethod> allIn(byte[] classFile) {
        List<DeclaredMethod> methods = new ArrayList<>();
        ClassVisitor lister = new ClassVisitor(Opcodes.ASM9) {
            @Override
            public @Nullable MethodVisitor visitMethod(
                    int access, String name, String descriptor, String signature, String[] exceptions) {
                if ((access & (Opcodes.ACC_SYNTHETIC | Opcodes.ACC_BRIDGE)) == 0) {
                    methods.add(new DeclaredMethod(name, descriptor, access));
                }
                return null;
            }
        };
        outlineOf(classFile).accept(lister, ClassReader.SKIP_CODE);
        return methods;
    }

    static boolean isTooNew(byte[] classFile) {
        return ByteBuffer.wrap(classFile).getChar(VERSION_OFFSET) > NEWEST_VERSION;
    }

    /** Why it cannot be timed, if it cannot. */
    @Nullable
    String obstacle() {
        if ((access & Opcodes.ACC_NATIVE) != 0) {
            return "native";
        }
        if ((access & Opcodes.ACC_ABSTRACT) != 0) {
            return "abstract, so name the class that implements it";
        }
        return name.startsWith("<") ? "a constructor or an initialiser" : null;
    }
}
