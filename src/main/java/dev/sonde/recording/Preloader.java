package dev.sonde.recording;

import dev.sonde.core.Ability;
import dev.sonde.core.ClockPlan;
import dev.sonde.core.Clocks;
import dev.sonde.core.RawMethod;
import dev.sonde.core.SampleView;
import dev.sonde.core.Session;
import dev.sonde.core.ThreadIdentity;
import dev.sonde.core.WalkResult;
import dev.sonde.decode.NativeSymbolizer;
import dev.sonde.decode.SampleDecoder;
import dev.sonde.decode.SampleOwner;
import dev.sonde.decode.SampleOwners;
import dev.sonde.label.Labels;
import dev.sonde.label.OpenScope;
import dev.sonde.model.ClassNames;
import dev.sonde.model.Event;
import dev.sonde.model.Flaw;
import dev.sonde.model.Frame;
import dev.sonde.model.LongPairMap;
import dev.sonde.model.Loss;
import dev.sonde.model.Origin;
import dev.sonde.model.OutOfScopeWork;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Provenance;
import dev.sonde.model.SnippetFrames;
import dev.sonde.model.Stack;
import dev.sonde.model.StackTable;
import dev.sonde.source.AllocationSource;
import dev.sonde.store.Counters;
import dev.sonde.store.RecordingScope;
import dev.sonde.store.SampleCollector;
import dev.sonde.store.SampleStore;
import dev.sonde.symbols.Libraries;
import dev.sonde.vm.Abilities;
import dev.sonde.vm.JdkInternals;
import dev.sonde.vm.JvmtiUse;
import dev.sonde.vm.KnownStackReader;
import dev.sonde.vm.LineTable;
import dev.sonde.vm.SelfCheck;
import dev.sonde.vm.ThreadStates;
import dev.sonde.vm.Vm;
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
                NativeSymbolizer.class,
                Frame.class,
                Libraries.class,
                Session.class,
                SampleView.class,
                ClockPlan.class,
                SampleOwners.class,
                SampleOwner.class,
                ThreadIdentity.class,
                AllocationSource.class,
                JdkInternals.class,
                SampleDecoder.class,
                SnippetFrames.class,
                Flaw.class,
                LongPairMap.class,
                Vm.class,
                Labels.class,
                Abilities.class,
                Ability.class,
                SelfCheck.class,
                KnownStackReader.class,
                OpenScope.class,
                RawMethod.class,
                LineTable.class,
                ThreadStates.class,
                ClassNames.class,
                WalkResult.class,
                Counters.class,
                SampleCollector.class,
                RecordingScope.class,
                RecordingManager.class,
                Recording.class,
                SampleStore.class,
                Origin.class,
                StackTable.class,
                Stack.class,
                SplittableRandom.class,
                Loss.class,
                JvmtiUse.class,
                Clocks.class,
                ProfileData.class,
                Provenance.class,
                OutOfScopeWork.class,
                Event.class);
    }
}
