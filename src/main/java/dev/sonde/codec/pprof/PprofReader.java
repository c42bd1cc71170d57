package dev.sonde.codec.pprof;

import dev.sonde.codec.protobuf.ProtoReader;
import dev.sonde.codec.protobuf.ProtoStream;
import dev.sonde.model.InputLimits;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Provenance;
import dev.sonde.model.Stack;
import dev.sonde.model.Units;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;

/** Reads pprof, Sonde's own and that of other profilers. */
public final class PprofReader {
    /** The first bytes that a message of pprof's may have: field 1 or 2 as a number. Text has neither. */
    private static final List<Byte> OPENINGS = List.of((byte) 0x08, (byte) 0x10);

    private static final byte SAMPLE_TAG = 0x12;

    private final Contents file;
    private final List<String> comments;
    private final boolean sondes;
    private final List<Column> columns;
    private final StackReader stacks;
    private final LabelReader labels;
    private final Numbers ids = new Numbers();
    private final Numbers values = new Numbers();

    private PprofReader(Contents file) throws IOException {
        this.file = file;
        comments = file.comments();
        sondes = Comments.areSondes(comments);
        columns = Column.of(file);
        stacks = new StackReader(file, sondes);
        labels = new LabelReader(file, sondes);
    }

    /**
     * Whether the first bytes of a file, without its gzip, are those of a profile rather than text. The format has no
     * magic number, and a line break is a valid tag, so they must be valid fields up to something that text never has.
     */
    public static boolean recognises(byte[] start) {
        ProtoStream in = new ProtoStream(new ByteArrayInputStream(start));
        int strings = 0;
        try {
            while (in.next() && in.field() <= Schema.DEFAULT_TYPE + 1) {
                if (in.isNumber()) {
                    continue;
                }
                byte[] content = in.bytes();
                if (in.field() == Schema.STRING) {
                    // The table begins with the empty string.
                    if (content.length > 0 && strings == 0) {
                        return false;
                    }
                    strings += content.length > 0 || strings == 0 ? 1 : 0;
                } else if (content.length >= 2 && (in.field() == Schema.SAMPLE || OPENINGS.contains(content[0]))) {
                    return true;
                }
            }
        } catch (EOFException _) {
            return strings > 2 || (start.length > 2 && start[0] == SAMPLE_TAG && in.fieldStart() == 0);
        } catch (IOException _) {
            return false;
        }
        return strings > 2;
    }

    /** A profile for each metric in the stream, of which there is at least one. Its gzip has been taken off. */
    public static List<ProfileData> read(InputStream in) throws IOException {
        return new PprofReader(Contents.read(in)).profiles();
    }

    private List<ProfileData> profiles() throws IOException {
        long number = 0;
        for (byte[] batch = file.batches.poll(); batch != null; batch = file.batches.poll()) {
            for (ProtoReader samples = new ProtoReader(batch); samples.next(); ) {
                number++;
                try {
                    add(samples.message());
                } catch (InputLimits.ExceededException e) {
                    throw e;
                } catch (IOException e) {
                    file.damaged("in sample " + Units.count(number) + ", " + e.getMessage());
                }
            }
        }
        String fault = file.fault();
        if (fault != null && columns.stream().allMatch(Column::isEmpty)) {
            throw new IOException(fault);
        }
        List<String> warnings = fault == null ? List.of() : List.of(Provenance.damaged(fault));
        return columns.stream()
                .map(column ->
                        Comments.applied(comments, column.dataset(file, sondes).warned(warnings)))
                .toList();
    }

    private void add(ProtoReader sample) throws IOException {
        ids.count = 0;
        values.count = 0;
        labels.beginSample();
        while (sample.next()) {
            switch (sample.field()) {
                case Schema.SAMPLE_LOCATIONS -> sample.numbers(ids);
                case Schema.SAMPLE_VALUES -> sample.numbers(values);
                case Schema.SAMPLE_LABEL -> labels.add(sample.message());
                default -> {}
            }
        }
        InputLimits.DEPTH.check(ids.count);
        if (values.count != file.types.size()) {
            throw new IOException("there are " + values.count + " values for " + file.types.size() + " sample types");
        }
        Stack stack = stacks.stack(ids.all, ids.count);
        for (Column column : columns) {
            column.add(values.all, stack, labels, sondes);
        }
    }

    private static final class Numbers implements LongConsumer {
        long[] all = new long[64];
        int count;

        @Override
        public void accept(long number) {
            if (count == all.length) {
                all = Arrays.copyOf(all, count * 2);
            }
            all[count++] = number;
        }
    }
}
