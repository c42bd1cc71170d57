package dev.sonde.source.portable;

import dev.sonde.core.Promise;
import dev.sonde.thread.ProfilerThread;
import dev.sonde.vm.JdkInternals;
import dev.sonde.vm.UnknownVmException;
import dev.sonde.vm.Vm;
import org.jspecify.annotations.Nullable;

/** What the portable sampler may do beyond the JDK's public API, where native access is granted. Any thread may ask. */
final class InternalAccess {
    /** Either is null. The obstacle completes "because …". */
    private record Attempt(@Nullable JdkInternals internals, @Nullable String obstacle) {}

    /** An attempt fails while the VM is starting, so each round may make another. */
    private static final int MAX_ATTEMPTS = 100;

    private int attempts;
    private boolean hasTriedDebugInformation;
    private @Nullable String obstacle;
    private @Nullable JdkInternals internals;
    private @Nullable String noInternals;

    /** Null if the JIT now notes which inlined method each instruction belongs to; or else why it does not. */
    synchronized @Nullable String obstacle() {
        if (!hasTriedDebugInformation) {
            hasTriedDebugInformation = true;
            obstacle = turnOnDebugInformation();
        }
        return obstacle;
    }

    private static @Nullable String turnOnDebugInformation() {
        Module own = InternalAccess.class.getModule();
        if (!own.isNativeAccessEnabled()) {
            return "the JVM was not started with --enable-native-access="
                    + (own.isNamed() ? own.getName() : "ALL-UNNAMED");
        }
        try {
            Vm.running().turnOnDebugInformationWithoutCore();
            return null;
        } catch (UnknownVmException e) {
            return "of this VM: " + e.reason();
        } catch (UnsupportedOperationException _) {
            return "this JDK cannot call native code on this processor";
        }
    }

    /** Null if they are out of reach for now. */
    synchronized @Nullable JdkInternals internals() {
        if (internals == null && obstacle() == null && attempts < MAX_ATTEMPTS) {
            attempts++;
            Attempt attempt = borrow();
            internals = attempt.internals;
            noInternals = attempt.obstacle;
        }
        return internals;
    }

    synchronized @Nullable String whyNoInternals() {
        return obstacle() != null ? obstacle() : noInternals;
    }

    private static Attempt borrow() {
        Promise<Attempt> attempt = new Promise<>();
        new ProfilerThread("lookup") {
            @Override
            protected void work() {
                try {
                    attempt.give(new Attempt(Vm.running().internalsWithoutCore(), null));
                } catch (UnknownVmException e) {
                    attempt.give(new Attempt(null, "of this VM: " + e.reason()));
                } catch (RuntimeException | Error e) {
                    attempt.give(new Attempt(null, "of " + e));
                }
            }
        }.start();
        return attempt.await();
    }
}
