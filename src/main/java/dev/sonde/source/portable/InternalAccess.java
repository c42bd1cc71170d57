package dev.sonde.source.portable;

import dev.sonde.vm.JdkInternals;
import dev.sonde.vm.UnknownVmException;
import dev.sonde.vm.Vm;
import org.jspecify.annotations.Nullable;

/** What the portable sampler may do beyond the JDK's public API, where native access is granted. Any thread may ask. */
final class InternalAccess {
    /** An attempt fails while the VM is starting, so each round may make another. */
    private static final int MAX_ATTEMPTS = 100;

    private static final String NO_LINKER = "this JDK cannot call native code on this processor";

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
            return NO_LINKER;
        }
    }

    /** Null if they are out of reach for now. Only a platform thread of Sonde's may ask. */
    synchronized @Nullable JdkInternals internals() {
        if (internals == null && obstacle() == null && attempts < MAX_ATTEMPTS) {
            attempts++;
            try {
                internals = Vm.running().internalsWithoutCore();
            } catch (UnknownVmException e) {
                noInternals = "of this VM: " + e.reason();
            } catch (UnsupportedOperationException _) {
                noInternals = NO_LINKER;
            }
        }
        return internals;
    }

    synchronized @Nullable JdkInternals internalsIfReached() {
        return internals;
    }

    synchronized @Nullable String whyNoInternals() {
        return obstacle() != null ? obstacle() : noInternals;
    }
}
