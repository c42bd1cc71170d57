package dev.sonde.hotspot;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;

/** The JDK's own classes, reached through the lookup that the core lends. No module is opened for it. */
final class Internals {
    private final Lookup lookup;
    private final Class<?> unsafeType;
    private final MethodHandle fieldOffset;

    Internals(Lookup lookup) throws UnknownVmException {
        this.lookup = lookup;
        try {
            unsafeType = Class.forName("jdk.internal.misc.Unsafe");
            Object unsafe =
                    lookup.findStaticGetter(unsafeType, "theUnsafe", unsafeType).invoke();
            fieldOffset = lookup.bind(
                    unsafe, "objectFieldOffset", MethodType.methodType(long.class, Class.class, String.class));
        } catch (Throwable e) {
            throw new UnknownVmException("its Unsafe has changed", e);
        }
    }

    long fieldOffset(String className, String field) throws UnknownVmException {
        try {
            return (long) fieldOffset.invokeExact(Class.forName(className, false, null), field);
        } catch (Throwable e) {
            throw new UnknownVmException("it has no field " + className + '.' + field, e);
        }
    }

    /** The offset of the first element in an array of {@code BYTE}, {@code OBJECT} and so on. */
    long arrayStart(String type) throws UnknownVmException {
        try {
            // The constant is an int until JDK 24, and a long after.
            return (long) lookup.unreflectGetter(unsafeType.getField("ARRAY_" + type + "_BASE_OFFSET"))
                    .invoke();
        } catch (Throwable e) {
            throw new UnknownVmException("its Unsafe has changed", e);
        }
    }
}
