package dev.sonde.instrument;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Puts a method's code between {@link Hook#enter} and {@link Hook#exit}, as {@code try} and {@code finally} would. It needs
 * expanded frames. Its variable comes after the method's own, whose numbers stand in a NullPointerException's message.
 */
final class TimingVisitor extends MethodVisitor {
    private static final String OBJECT = "java/lang/Object";

    private final HookClass hook;
    private final String spanName;
    private final int variable;
    private final boolean hasFrames;
    private final Label body = new Label();

    TimingVisitor(MethodVisitor next, HookClass hook, String spanName, int maxLocals, boolean hasFrames) {
        super(Opcodes.ASM9, next);
        this.hook = hook;
        this.spanName = spanName;
        this.variable = maxLocals;
        this.hasFrames = hasFrames;
    }

    @Override
    public void visitCode() {
        super.visitCode();
        super.visitLdcInsn(spanName);
        hook.call(mv, "enter", "(Ljava/lang/String;)Ljava/lang/Object;");
        super.visitVarInsn(Opcodes.ASTORE, variable);
        super.visitLabel(body);
    }

    @Override
    public void visitFrame(int type, int localCount, Object[] locals, int stackCount, Object[] stack) {
        List<Object> all = new ArrayList<>();
        int slots = 0;
        for (int i = 0; i < localCount; i++) {
            all.add(locals[i]);
            slots += Opcodes.LONG.equals(locals[i]) || Opcodes.DOUBLE.equals(locals[i]) ? 2 : 1;
        }
        all.addAll(Collections.nCopies(variable - slots, Opcodes.TOP));
        all.add(OBJECT);
        super.visitFrame(type, all.size(), all.toArray(), stackCount, stack);
    }

    @Override
    public void visitInsn(int opcode) {
        if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
            exit();
        }
        super.visitInsn(opcode);
    }

    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
        // Last in the table, so that the method's own handlers come first.
        Label handler = new Label();
        super.visitTryCatchBlock(body, handler, handler, null);
        super.visitLabel(handler);
        if (hasFrames) {
            visitFrame(Opcodes.F_NEW, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"});
        }
        exit();
        super.visitInsn(Opcodes.ATHROW);
        super.visitMaxs(Math.max(maxStack + 1, 2), maxLocals + 1);
    }

    private void exit() {
        super.visitVarInsn(Opcodes.ALOAD, variable);
        hook.call(mv, "exit", "(Ljava/lang/Object;)V");
    }
}
