package dev.sonde.symbols;

import java.io.RandomAccessFile;
import org.jspecify.annotations.Nullable;

/** Reads the entries of .eh_frame: one for each function (an FDE), and a few with what they have in common (CIEs). */
final class FrameEntries {
    private static final int ABSOLUTE = 0x00;
    private static final int PC_RELATIVE = 0x10;
    private static final int DATA_RELATIVE = 0x30;
    private static final int FORMAT = 0x0f;
    private static final int MAX_AUGMENTATION = 8;
    private static final int COMMONS_KEPT = 8;

    /** A CIE. Its instructions lie from {@code program} to {@code end}. */
    record Common(
            long position,
            long codeFactor,
            long dataFactor,
            int encoding,
            boolean isAugmented,
            boolean isSignal,
            long program,
            long end) {}

    private final Cursor in;
    private final Cursor commonIn;
    private final long addressLessPosition;
    private final @Nullable Common[] commons = new Common[COMMONS_KEPT];
    private int commonsRead;

    private long start;
    private long end;
    private long next;

    FrameEntries(RandomAccessFile file, int windowSize, long addressLessPosition) {
        this.in = new Cursor(file, windowSize);
        this.commonIn = new Cursor(file, Cursor.GLANCE);
        this.addressLessPosition = addressLessPosition;
    }

    /** Reads an entry, and gives its CIE if it is a function's. */
    @Nullable
    Common read(long position) throws DamagedException {
        long length = length(in.at(position));
        long body = in.position();
        next = body + length;
        long back = in.u32();
        if (back == 0) {
            return null;
        }
        Common common = common(body - back);
        start = pointer(in, common.encoding, addressLessPosition, 0);
        end = start + number(in, common.encoding);
        if (common.isAugmented) {
            in.skip(in.uleb());
        }
        return common;
    }

    /** The function's first address. */
    long start() {
        return start;
    }

    /** The address after the function. */
    long end() {
        return end;
    }

    /** Stands at the function's instructions, which last until {@link #next}. */
    Cursor program() {
        return in;
    }

    Cursor programOf(Common common) {
        return commonIn.at(common.program);
    }

    /** The position after the entry. */
    long next() {
        return next;
    }

    private static long length(Cursor in) throws DamagedException {
        long length = in.u32();
        length = length == 0xffff_ffffL ? in.s64() : length;
        if (length < 4 || length > Integer.MAX_VALUE) {
            throw new DamagedException("no entry");
        }
        return length;
    }

    private Common common(long position) throws DamagedException {
        for (Common common : commons) {
            if (common != null && common.position == position) {
                return common;
            }
        }
        Common common = readCommon(commonIn, position);
        commons[commonsRead++ % COMMONS_KEPT] = common;
        return common;
    }

    private static Common readCommon(Cursor in, long position) throws DamagedException {
        long length = length(in.at(position));
        long end = in.position() + length;
        int version = in.s32() == 0 ? in.u8() : 0;
        String augmentation = in.string();
        boolean isAugmented = augmentation.startsWith("z");
        if ((version != 1 && version != 3 && version != 4)
                || augmentation.length() > (isAugmented ? MAX_AUGMENTATION : 0)) {
            throw new DamagedException("unknown CIE");
        }
        in.skip(version == 4 ? 2 : 0);
        long codeFactor = in.uleb();
        long dataFactor = in.sleb();
        // The return address's column, which takes one byte in every version on x86-64.
        in.skip(1);
        long dataLength = isAugmented ? in.uleb() : 0;
        long program = in.position() + dataLength;
        int encoding = addressEncoding(in, augmentation);
        return new Common(
                position, codeFactor, dataFactor, encoding, isAugmented, augmentation.contains("S"), program, end);
    }

    private static int addressEncoding(Cursor in, String augmentation) throws DamagedException {
        int wanted = augmentation.indexOf('R');
        for (int i = 1; i < wanted; i++) {
            switch (augmentation.charAt(i)) {
                case 'L' -> in.skip(1);
                case 'P' -> number(in, in.u8());
                case 'S' -> {}
                default -> throw new DamagedException("unknown augmentation");
            }
        }
        return wanted < 0 ? ABSOLUTE : in.u8();
    }

    /** An address among a function's instructions. */
    long address(Cursor program, Common common) throws DamagedException {
        return pointer(program, common.encoding, addressLessPosition, 0);
    }

    /** An address in one of the DW_EH_PE encodings. */
    static long pointer(Cursor in, int encoding, long addressLessPosition, long dataBase) throws DamagedException {
        long base = switch (encoding & ~FORMAT) {
            case ABSOLUTE -> 0;
            case PC_RELATIVE -> in.position() + addressLessPosition;
            case DATA_RELATIVE -> dataBase;
            default -> throw new DamagedException("unknown pointer base");
        };
        return base + number(in, encoding);
    }

    private static long number(Cursor in, int encoding) throws DamagedException {
        return switch (encoding & FORMAT) {
            case 0x0, 0x4, 0x8, 0xc -> in.s64();
            case 0x1 -> in.uleb();
            case 0x2 -> in.u16();
            case 0x3 -> in.u32();
            case 0x9 -> in.sleb();
            case 0xa -> (short) in.u16();
            case 0xb -> in.s32();
            default -> throw new DamagedException("unknown pointer format");
        };
    }
}
