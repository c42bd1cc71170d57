package dev.sonde.report.suite;

import dev.sonde.model.Event;
import dev.sonde.model.Printable;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Units;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;

/**
 * What the index says of one test. Its size is bounded.
 *
 * @param jvm tells apart the JVMs that share an index
 * @param hottest a method a line
 */
record SuiteRow(
        long jvm,
        long id,
        long groupId,
        String group,
        String name,
        String outcome,
        long cost,
        boolean hasPage,
        String hottest) {

    static final long THIS_JVM = ThreadLocalRandom.current().nextLong() ^ System.currentTimeMillis();
    static final Comparator<SuiteRow> COSTLIEST_FIRST = Comparator.comparingLong(SuiteRow::cost)
            .reversed()
            .thenComparing(SuiteRow::group)
            .thenComparing(SuiteRow::name);

    /** With fewer, a flame graph shows only chance. */
    private static final int MIN_SAMPLES = 10;

    private static final int METHODS = 3;
    private static final int MAX_TEXT = 200;

    static SuiteRow of(TestCase test, ProfileData data) {
        long cost = data.total();
        Map<String, Long> selves = new TreeMap<>();
        for (Event event : data.events()) {
            selves.merge(event.stack().frame().name(), event.weight(), Long::sum);
        }
        List<Map.Entry<String, Long>> methods = new ArrayList<>(selves.entrySet());
        methods.sort(Map.Entry.comparingByValue(Comparator.reverseOrder()));
        StringJoiner hottest = new StringJoiner("\n");
        for (Map.Entry<String, Long> method : methods.subList(0, Math.min(METHODS, methods.size()))) {
            hottest.add(Units.percent((double) method.getValue() / cost) + ' ' + brief(method.getKey()));
        }
        return new SuiteRow(
                THIS_JVM,
                hash(test.id()),
                hash(test.groupId()),
                brief(test.group()),
                brief(test.name()),
                test.outcome(),
                cost,
                data.events().stream().mapToLong(Event::count).sum() >= MIN_SAMPLES,
                hottest.toString());
    }

    /** The name of its flame graph's file, if it has one. */
    String page() {
        String type = group.substring(group.lastIndexOf('.') + 1);
        return ReportFolder.safeName(type + '.' + name) + '-' + HexFormat.of().toHexDigits(id) + ".html";
    }

    void write(DataOutput out) throws IOException {
        out.writeLong(jvm);
        out.writeLong(id);
        out.writeLong(groupId);
        out.writeUTF(group);
        out.writeUTF(name);
        out.writeUTF(outcome);
        out.writeLong(cost);
        out.writeBoolean(hasPage);
        out.writeUTF(hottest);
    }

    static SuiteRow read(DataInput in) throws IOException {
        return new SuiteRow(
                in.readLong(),
                in.readLong(),
                in.readLong(),
                in.readUTF(),
                in.readUTF(),
                in.readUTF(),
                in.readLong(),
                in.readBoolean(),
                in.readUTF());
    }

    private static String brief(String text) {
        return Printable.of(text.length() > MAX_TEXT ? text.substring(0, MAX_TEXT) + "..." : text);
    }

    /** FNV-1a. */
    private static long hash(String text) {
        long hash = 0xCBF29CE484222325L;
        for (int i = 0; i < text.length(); i++) {
            hash = (hash ^ text.charAt(i)) * 0x100000001B3L;
        }
        return hash;
    }
}
