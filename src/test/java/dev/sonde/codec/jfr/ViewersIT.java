package dev.sonde.codec.jfr;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.model.ProfileData;
import dev.sonde.testing.Jvm;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openjdk.jmc.common.item.Aggregators;
import org.openjdk.jmc.common.item.Attribute;
import org.openjdk.jmc.common.item.IItemCollection;
import org.openjdk.jmc.common.item.IItemFilter;
import org.openjdk.jmc.common.item.ItemFilters;
import org.openjdk.jmc.common.unit.UnitLookup;
import org.openjdk.jmc.flightrecorder.JfrAttributes;
import org.openjdk.jmc.flightrecorder.JfrLoaderToolkit;
import org.openjdk.jmc.flightrecorder.jdk.JdkAttributes;
import org.openjdk.jmc.flightrecorder.stacktrace.tree.StacktraceTreeModel;

@Tag("long")
class ViewersIT {
    @Test
    void missionControlFindsSamplesBytesAndWaits() throws Exception {
        IItemCollection all =
                JfrLoaderToolkit.loadEvents(Examples.file(Examples.allMetrics()).toFile());
        IItemCollection samples = all.apply(ItemFilters.type("jdk.ExecutionSample"));
        assertThat(new StacktraceTreeModel(samples).getRoot().getChildren())
                .anyMatch(node ->
                        node.getFrame().getMethod().getMethodName().equals("main") && node.getCumulativeWeight() == 30);
        assertThat(samples.getAggregate(Aggregators.countDistinct("", "", JfrAttributes.EVENT_THREAD))
                        .longValue())
                .isEqualTo(2);
        assertThat(all.apply(ItemFilters.type("jdk.ObjectAllocationSample"))
                        .getAggregate(Aggregators.sum(JdkAttributes.SAMPLE_WEIGHT))
                        .longValueIn(UnitLookup.BYTE))
                .isEqualTo(524_301);
        assertThat(all.apply(ItemFilters.type("jdk.JavaMonitorEnter", "jdk.ThreadPark"))
                        .getAggregate(Aggregators.sum(JfrAttributes.DURATION))
                        .longValueIn(UnitLookup.MILLISECOND))
                .isEqualTo(5);
        assertThat(all.apply(ItemFilters.type("jdk.OldObjectSample"))
                        .getAggregate(Aggregators.distinct(JdkAttributes.OLD_OBJECT_CLASS)))
                .anyMatch(type -> type.getFullName().equals("byte[]"));
    }

    @Test
    void missionControlFindsTheExactTotalOfEachMetric() throws Exception {
        List<ProfileData> profiles = Examples.allMetrics();
        IItemCollection samples =
                JfrLoaderToolkit.loadEvents(Examples.file(profiles).toFile()).apply(ItemFilters.type("sonde.Sample"));

        for (ProfileData profile : profiles) {
            IItemFilter metric = ItemFilters.equals(
                    Attribute.attr("sondeMetric", "", UnitLookup.PLAIN_TEXT),
                    profile.metric().name());
            assertThat(samples.apply(metric)
                            .values(Attribute.attr("sondeWeight", "", UnitLookup.RAW_NUMBER))
                            .get()
                            .mapToLong(Number::longValue)
                            .sum())
                    .isEqualTo(profile.total());
        }
    }

    @Test
    void theJfrToolPrintsAndSumsUpEveryMetric() throws IOException {
        String file = Examples.file(Examples.allMetrics()).toString();
        assertThat(jfr("print", file))
                .contains("app.Main$Job.work(int) line: 42", "objectClass = byte[]", "Trust: 31 samples");
        assertThat(jfr("view", "hot-methods", file)).containsPattern("work\\(int\\) +30 +75.00%");
        assertThat(jfr("view", "allocation-by-class", file)).containsPattern("byte\\[] +100.00%");
        assertThat(jfr("view", "contention-by-class", file)).containsPattern("Main\\$Job +1 +3.00 ms");
        assertThat(jfr("view", "memory-leaks-by-site", file)).contains("work(int)");
    }

    private static String jfr(String... arguments) {
        return Jvm.bare("-Duser.language=en", "-XX:TieredStopAtLevel=1", "-m", "jdk.jfr/jdk.jfr.internal.tool.Main")
                .with(arguments)
                .run()
                .succeeded()
                .out();
    }
}
