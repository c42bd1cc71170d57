package dev.sonde.instrument;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Rewrites a class so that some of its methods are spans. It adds no member, and loads no class of the program's. */
final class TimedClass {
    /** The most that a class file can give as a method's stack or variables. */
    private static final int MAX_SLOTS = 0xFFFF;

    private final ClassReader reader;
    private final HookClass hook;
    private final Consumer<String> tooLarge;

    /** How many variables each method to be timed has, by its name and descriptor. */
    private final Map<String, Integer> maxLocals = new HashMap<>();

    private TimedClass(byte[] classFile, HookClass hook, Consumer<String> tooLarge) {
        this.reader = new ClassReader(classFile);
        this.hook = hook;
        this.tooLarge = tooLarge;
    }

    /** @param tooLarge hears the name of each method that has no room for more code, and is left as it was */
    static byte[] of(byte[] classFile, List<DeclaredMethod> methods, HookClass hook, Consumer<String> tooLarge) {
        TimedClass timed = new TimedClass(classFile, hook, tooLarge);
        timed.measure(methods);
        while (true) {
            try {
                return timed.write();
            } catch (MethodTooLargeException e) {
                if (timed.maxLocals.remove(e.getMethodName() + e.getDescriptor()) == null) {
                    throw e;
                }
                tooLarge.accept(e.getMethodName());
            }
        }
    }

    private void measure(List<DeclaredMethod> methods) {
        Map<String, DeclaredMethod> wanted = new HashMap<>();
        methods.forEach(method -> wanted.put(method.name() + method.descriptor(), method));
        ClassVisitor measurer = new ClassVisitor(Opcodes.ASM9) {
            @Override
            public @Nullable MethodVisitor visitMethod(
                    int access, String name, String descriptor, String signature, String[] exceptions) {
                return wanted.containsKey(name + descriptor) ? measurer(name, descriptor) : null;
            }
        };
        reader.accept(measurer, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    }

    private MethodVisitor measurer(String name, String descriptor) {
        return new MethodVisitor(Opcodes.ASM9) {
            @Override
            public void visitMaxs(int stack, int locals) {
                if (stack < MAX_SLOTS && locals < MAX_SLOTS) {
                    maxLocals.put(name + descriptor, locals);
                } else {
                    tooLarge.accept(name);
                }
            }
        };
    }

    private byte[] write() {
        String simpleName =
                reader.getClassName().substring(reader.getClassName().lastIndexOf('/') + 1);
        ClassWriter writer = new ClassWriter(reader, 0);
        ClassVisitor timer = new ClassVisitor(Opcodes.ASM9, writer) {
            private boolean hasFrames;

            @Override
            public void visit(int version, int access, String name, String signature, String parent, String[] faces) {
                hasFrames = (version & 0xFFFF) >= Opcodes.V1_6;
                super.visit(version, access, name, signature, parent, faces);
            }

            @Override
            public MethodVisitor visitMethod(
                    int access, String name, String descriptor, String signature, String[] exceptions) {
                MethodVisitor code = super.visitMethod(access, name, descriptor, signature, exceptions);
                Integer locals = maxLocals.get(name + descriptor);
                return locals == null
                        ? code
                        : new TimingVisitor(code, hook, simpleName + '.' + name, locals, hasFrames);
            }
        };
        reader.accept(timer, ClassReader.EXPAND_FRAMES);
        return writer.toByteArray();
    }
}
