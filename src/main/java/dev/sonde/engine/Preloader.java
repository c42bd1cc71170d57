package dev.sonde.engine;

import dev.sonde.core.ClockPlan;
import dev.sonde.core.Identity;
import dev.sonde.core.Outcome;
import dev.sonde.core.RawMethod;
import dev.sonde.core.RawSample;
import dev.sonde.core.Session;
import dev.sonde.core.UnwindTables;
import dev.sonde.hotspot.HotSpot;
import dev.sonde.hotspot.Internals;
import dev.sonde.hotspot.Layout;
import dev.sonde.hotspot.LineTable;
import dev.sonde.label.Labels;
import dev.sonde.store.ClassNames;
import dev.sonde.store.Flaw;
import dev.sonde.store.Frame;
import dev.sonde.store.Origin;
import dev.sonde.store.SampleStore;
import dev.sonde.store.SnippetFrames;
import dev.sonde.store.Stack;
import dev.sonde.store.StackTable;
import dev.sonde.symbols.Kernel;
import dev.sonde.symbols.Libraries;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Work for the first caller, which would otherwise stand idle while the JDK links the first downcall. It only loads
 * classes: two threads that initialise them could deadlock.
 */
final class Preloader {
    private Preloader() {}

    static List<Class<?>> load() {
        return List.of(
                NativeCode.class,
                Frame.class,
                Libraries.class,
                Kernel.class,
                UnwindTables.class,
                Session.class,
                RawSample.class,
                ClockPlan.class,
                Owners.class,
                Whose.class,
                Identity.class,
                AllocationSource.class,
                Ledger.class,
                Sources.class,
                Internals.class,
                Tickers.class,
                Decoder.class,
                ThreadEntries.class,
                SnippetFrames.class,
                Flaw.class,
                Retaker.class,
                FrameTable.class,
                PairMap.class,
                Recompiler.class,
                HotSpotWalkers.class,
                HotSpot.class,
                Layout.class,
                Labels.class,
                SelfCheck.class,
                RawMethod.class,
                LineTable.class,
                ClassNames.class,
                Outcome.class,
                Meter.class,
                History.class,
                SampleStore.class,
                Origin.class,
                StackTable.class,
                Stack.class,
                Account.class,
                Outside.class,
                SampleSink.class,
                SplittableRandom.class);
    }
}
