package dev.sonde.codec.protobuf;

/** The low three bits of a field's tag. */
public final class WireType {
    public static final int VARINT = 0;
    public static final int FIXED64 = 1;
    public static final int BYTES = 2;
    public static final int FIXED32 = 5;

    private WireType() {}
}
