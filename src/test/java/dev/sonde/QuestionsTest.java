package dev.sonde;

import static dev.sonde.model.TestProfiles.MS;
import static dev.sonde.model.TestProfiles.dataset;
import static dev.sonde.model.TestProfiles.frame;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sonde.model.Event;
import dev.sonde.model.Flaw;
import dev.sonde.model.Frame;
import dev.sonde.model.Origin;
import dev.sonde.model.Provenance;
import dev.sonde.model.TestProfiles;
import dev.sonde.sample.CallFrame.Kind;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class QuestionsTest {
    private final TestProfiles make = new TestProfiles();
    private final Profile profile = new Profile(dataset(
            make.event(50 * MS, "App.main", "App.load", "Parser.parse", "Parser.parse", "Lexer.next"),
            make.event(20 * MS, "App.main", "App.load", "Parser.parse", "List.each", "Parser.lambda$parse$0"),
            make.event(20 * MS, "App.main", "Parser.parse", "read"),
            make.event(10 * MS, "App.main")));

    @Test
    void callersAddUpToTheShareDespiteRecursionAndLambdas() {
        assertThat(profile.callers("Parser.parse")).hasToString("""
                Callers of Parser.parse: 90.0% of 100 ms of CPU time
                  Share Total time  Caller
                  70.0%      70 ms  App.load
                  20.0%      20 ms  App.main""");
        assertThat(profile.callers("main").toString()).endsWith("100 ms  (no caller)");
    }

    @Test
    void calleesAddUpToTheShareAndALambdaIsItsMethodsOwnCode() {
        assertThat(profile.callees("Parser.parse")).hasToString("""
                Callees of Parser.parse: 90.0% of 100 ms of CPU time
                  Share Total time  Callee
                  50.0%      50 ms  Lexer.next
                  20.0%      20 ms  (self)
                  20.0%      20 ms  read""");
    }

    @Test
    void aLimitSumsUpTheRest() {
        assertThat(profile.hotMethods().limit(1)).hasToString("""
                Hottest methods: 100 ms of CPU time
                   Self   Total  Self time  Method
                  50.0%   50.0%      50 ms  Lexer.next
                  50.0%              50 ms  (6 more)""");
        assertThat(profile.callees("parse").limit(1).toString()).endsWith("  40.0%      40 ms  (2 more)");
        assertThatIllegalArgumentException().isThrownBy(() -> profile.callTree().limit(0));
    }

    @Test
    void theTreeHasTheHeaviestFirstAndARecursiveMethodOnce() {
        assertThat(profile.callTree()).hasToString("""
                Call tree: 100 ms of CPU time
                  Total    Self  Method
                 100.0%   10.0%  App.main
                  70.0%    0.0%    App.load
                  70.0%    0.0%      Parser.parse
                  50.0%   50.0%        Lexer.next
                  20.0%    0.0%        List.each
                  20.0%   20.0%          Parser.lambda$parse$0
                  20.0%    0.0%    Parser.parse
                  20.0%   20.0%      read""");
    }

    @Test
    void aMethodsTreeMergesItsCallsFromAllCallers() {
        assertThat(profile.callTree("Parser.parse").limit(2)).hasToString("""
                Call tree of Parser.parse: 90.0% of 100 ms of CPU time
                  Total    Self  Method
                  90.0%    0.0%  Parser.parse
                  50.0%   50.0%    Lexer.next
                                 (3 more)""");
    }

    @Test
    void aTreeSkipsALongChainOnlyIfItDoesNotFit() {
        Profile.Table tree = new Profile(dataset(make.deep(MS, 30_000))).callTree();

        assertThat(tree.toString()).contains("  Deep.level1\n", "(via 29998 frames) Deep.level30000\n");
        assertThat(tree.limit(30_000).toString().lines()).hasSize(30_002);
    }

    @Test
    void linesAreRankedByTheirOwnTimeAndAMethodsLinesByTheirTotal() {
        Frame main = frame("App.main");
        Profile lines = new Profile(dataset(
                make.event(6 * MS, main.at(7, Kind.COMPILED), frame("read")),
                make.event(2 * MS, main.at(8, Kind.COMPILED)),
                make.event(MS, main.at(8, Kind.INTERPRETED)),
                make.event(MS, main.at(Frame.NO_LINE, Kind.COMPILED))));

        assertThat(lines.hotLines().toString()).containsSubsequence("6 ms  read", "3 ms  App.main:8", "App.main:7");
        assertThat(lines.hotLines("main")).hasToString("""
                Lines of main: 100.0% of 10 ms of CPU time
                   Self   Total  Self time  Line
                   0.0%   60.0%          -  App.main:7
                  30.0%   30.0%       3 ms  App.main:8
                  10.0%   10.0%       1 ms  App.main (no line)""");
    }

    @Test
    void totalsCoverEverySampleAndNoNameSteersTheTerminal() {
        Profile served = new Profile(dataset(
                on(6, "web\033[2J", Map.of("route", "/a\n")), on(3, "", Map.of("route", "/a\n")), on(1, "", Map.of())));

        assertThat(served.threadTotals().toString()).endsWith("6 ms  web?[2J\n  40.0%       4 ms  (no name)");
        assertThat(served.labelTotals("route").toString()).endsWith("9 ms  /a?\n  10.0%       1 ms  (no label)");
        assertThat(served.labelTotals("Route")).hasToString("No sample has the label \"Route\". The keys are: route.");
    }

    @Test
    void whatMatchesNothingSaysSo() {
        String slip = "Parser.prase";

        assertThat(List.of(
                        profile.callers(slip), profile.callees(slip), profile.callTree(slip), profile.hotLines(slip)))
                .allMatch(table -> table.toString().startsWith("No sampled method matches \"Parser.prase\"."));
        assertThat(profile.labelTotals("route").toString()).contains("No sample has", "Sonde.label");
    }

    @Test
    void anEmptyProfileSaysSoAndStillGivesItsWarnings() {
        Profile empty = new Profile(dataset(new Provenance(Map.of(), List.of("It ran elsewhere."), List.of())));

        assertThat(List.of(empty.hotMethods(), empty.callTree(), empty.callers("main"), empty.labelTotals("route")))
                .extracting(Object::toString)
                .containsOnly("No samples were taken.\nWarning: It ran elsewhere.");
    }

    private Event on(long millis, String thread, Map<String, String> labels) {
        Origin origin = new Origin(1, thread, Thread.State.RUNNABLE, labels);
        return new Event(make.stack(frame("App.main")), millis * MS, 1, 0, origin, Flaw.NONE);
    }
}
