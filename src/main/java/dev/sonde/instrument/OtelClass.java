package dev.sonde.instrument;

import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Rewrites OpenTelemetry's span and its thread-local context storage, in whatever package they have been moved to. */
final class OtelClass extends ClassVisitor {
    static final String STORAGE = ".context.ThreadLocalContextStorage";

    private static final String SPAN = ".sdk.trace.SdkSpan";
    private static final String TAKES_OBJECT = "(Ljava/lang/Object;)V";
    private static final int MORE_STACK = 2;

    private final HookClass hook;
    private final Type self;
    private final boolean isSpan;
    private boolean hasStart;
    private boolean hasEnd;
    private boolean hasContext;

    private OtelClass(ClassWriter writer, HookClass hook, String internalName) {
        super(Opcodes.ASM9, writer);
        this.hook = hook;
        self = Type.getObjectType(internalName);
        isSpan = isSpan(self.getClassName());
    }

    static boolean isSpan(String className) {
        return className.endsWith(SPAN);
    }

    static boolean isOne(String className) {
        return isSpan(className) || className.endsWith(STORAGE) || className.endsWith(STORAGE + "$ScopeImpl");
    }

    /** @throws IllegalArgumentException if the class lacks the expected methods */
    static byte[] of(byte[] classFile, HookClass hook) {
        ClassReader reader = new ClassReader(classFile);
        ClassWriter writer = new ClassWriter(reader, 0);
        OtelClass visitor = new OtelClass(writer, hook, reader.getClassName());
        reader.accept(visitor, 0);
        if (visitor.isSpan ? !visitor.hasStart || !visitor.hasEnd : !visitor.hasContext) {
            throw new IllegalArgumentException("this version of OpenTelemetry is unknown");
        }
        return writer.toByteArray();
    }

    @Override
    public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] thrown) {
        MethodVisitor code = super.visitMethod(access, name, descriptor, signature, thrown);
        if (!isSpan) {
            return new ContextChange(code);
        }
        if (name.equals("startSpan") && Type.getReturnType(descriptor).equals(self)) {
            return new SpanStart(code);
        }
        return name.equals("endInternal") && (access & Opcodes.ACC_STATIC) == 0 ? new SpanEnd(code) : code;
    }

    /** None of them adds a branch or a variable, so the frames stay as they are. */
    private static class Insertion extends MethodVisitor {
        Insertion(MethodVisitor next) {
            super(Opcodes.ASM9, next);
        }

        @Override
        public void visitMaxs(int maxStack, int maxLocals) {
            super.visitMaxs(maxStack + MORE_STACK, maxLocals);
        }
    }

    private final class SpanStart extends Insertion {
        SpanStart(MethodVisitor next) {
            super(next);
        }

        @Override
        public void visitInsn(int opcode) {
            if (opcode == Opcodes.ARETURN) {
                super.visitInsn(Opcodes.DUP);
                hook.call(mv, "spanStarted", TAKES_OBJECT);
                hasStart = true;
            }
            super.visitInsn(opcode);
        }
    }

    /** Before the span's processors run, since an export is no part of its duration. */
    private final class SpanEnd extends Insertion {
        SpanEnd(MethodVisitor next) {
            super(next);
        }

        @Override
        public void visitCode() {
            super.visitCode();
            super.visitVarInsn(Opcodes.ALOAD, 0);
            hook.call(mv, "spanEnding", TAKES_OBJECT);
            hasEnd = true;
        }
    }

    /** It follows the thread-local itself, so a scope that is closed twice or out of order counts as it does there. */
    private final class ContextChange extends Insertion {
        ContextChange(MethodVisitor next) {
            super(next);
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
            if (owner.equals("java/lang/ThreadLocal") && (name.equals("set") || name.equals("remove"))) {
                super.visitInsn(name.equals("set") ? Opcodes.DUP : Opcodes.ACONST_NULL);
                super.visitLdcInsn(self);
                hook.call(mv, "contextSet", "(Ljava/lang/Object;Ljava/lang/Class;)V");
                hasContext = true;
            }
            super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
        }
    }
}
